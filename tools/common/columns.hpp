#pragma once

#include <string>
#include <vector>

namespace clpersona::tools {

/// A line for each row, with the cells below one another. All rows have the same length.
std::string aligned_columns(const std::vector<std::vector<std::string>>& rows);

}  // namespace clpersona::tools
