#include "tools/html/markup.hpp"

#include "support/format.hpp"
#include "tools/common/escaping.hpp"

namespace clpersona::tools {

Markup::Markup(const std::string& text) : html_(xml_escaped(text)) {}

Markup::Markup(std::initializer_list<Markup> parts) {
  for (const Markup& part : parts) *this += part;
}

Markup Markup::element(std::string_view start, const Markup& content) {
  Markup whole;
  if (content.empty()) return whole;
  whole.html_ = format("<{}>{}</{}>", start, content.html_, start.substr(0, start.find(' ')));
  return whole;
}

Markup& Markup::operator+=(const Markup& more) {
  html_ += more.html_;
  return *this;
}

}  // namespace clpersona::tools
