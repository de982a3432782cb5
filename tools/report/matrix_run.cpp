#include "tools/report/matrix_run.hpp"

#include <algorithm>
#include <fstream>

namespace clpersona::tools {

std::string MatrixRun::log_tail(std::size_t max_bytes) const {
  const auto size = static_cast<std::streamoff>(max_bytes);
  std::ifstream file(log, std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - size));
  std::string text(max_bytes, '\0');
  text.resize(static_cast<std::size_t>(file.read(text.data(), size).gcount()));
  return text;
}

}  // namespace clpersona::tools
