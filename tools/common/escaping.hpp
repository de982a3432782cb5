#pragma once

// Users' text, made to stay text where it is going.

#include <string>
#include <string_view>

namespace clpersona::tools {

/// As printable(), with newlines and tabs escaped too.
std::string printable_line(std::string_view text);

/// One word of a POSIX shell, with nothing in it that steers a terminal.
std::string shell_word(std::string_view text);

/// For an element or an attribute.
std::string xml_escaped(std::string_view text);

/// For a list's item or a table's cell.
std::string markdown_escaped(std::string_view text);

}  // namespace clpersona::tools
