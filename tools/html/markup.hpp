#pragma once

// HTML that is put together from users' text. The types make sure that all text is escaped.

#include <initializer_list>
#include <string>
#include <string_view>

namespace clpersona::tools {

class Markup {
 public:
  Markup() = default;
  /// These escape the text.
  Markup(const std::string& text);
  Markup(const char* text) : Markup(std::string(text)) {}
  /// One part after the other.
  Markup(std::initializer_list<Markup> parts);

  /// `start` is the name and the attributes, such as `p class="note"`, and is never a user's text.
  /// An element without content is left out.
  static Markup element(std::string_view start, const Markup& content);

  Markup& operator+=(const Markup& more);
  bool empty() const { return html_.empty(); }
  const std::string& html() const { return html_; }

 private:
  std::string html_;
};

}  // namespace clpersona::tools
