#include "tools/common/columns.hpp"

#include <algorithm>

#include "support/format.hpp"

namespace clpersona::tools {

std::string aligned_columns(const std::vector<std::vector<std::string>>& rows) {
  // A longer cell overflows its column instead of widening every row.
  constexpr std::size_t max_column_width = 48;
  std::vector<std::size_t> widths(rows.at(0).size());
  for (const auto& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::max(widths[at], std::min(row[at].size(), max_column_width));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t at = 0; at < row.size(); ++at) line += format("{:{}}  ", row[at], widths[at]);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace clpersona::tools
