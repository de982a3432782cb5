#pragma once

#include "tools/report/matrix_results.hpp"

namespace clpersona::tools {

/// The page of `matrix --html`: one file, with no script and no outside request. It reads the runs'
/// logs.
std::string matrix_page(const MatrixResults& results);

}  // namespace clpersona::tools
