#pragma once

// Escapes untrusted text, so that its destination does not interpret it.

#include <string>
#include <string_view>
#include <vector>

namespace clpersona::tools {

/// Quotes the text as one POSIX shell word that contains no terminal control characters.
std::string shell_word(std::string_view text);

/// A command for a POSIX shell. Only the words that need it are quoted.
std::string shell_line(const std::vector<std::string>& words);

/// For an element or an attribute.
std::string xml_escaped(std::string_view text);

/// For a list item or a table cell.
std::string markdown_escaped(std::string_view text);

}  // namespace clpersona::tools
