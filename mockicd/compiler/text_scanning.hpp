#pragma once

// Picks pieces out of what tools print.

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

namespace clpersona::mockicd::compiler {

inline bool mentions(std::string_view text, std::string_view phrase) {
  return text.find(phrase) != std::string_view::npos;
}

/// Removes the first line from `text` and returns it.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// The text after the first `marker`, or an empty view if there is none.
inline std::string_view text_after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  return at != std::string_view::npos ? text.substr(at + marker.size()) : std::string_view();
}

/// The decimal number at the start of `text`, or 0 if there is none.
inline std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace clpersona::mockicd::compiler
