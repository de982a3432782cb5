#pragma once

#include <string>
#include <vector>

namespace clpersona::tools {

/// One line for each row, with the columns aligned. All rows must have the same number of cells.
std::string aligned_columns(const std::vector<std::vector<std::string>>& rows);

}  // namespace clpersona::tools
