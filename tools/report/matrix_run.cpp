#include "tools/report/matrix_run.hpp"

#include <algorithm>
#include <fstream>

namespace clpersona::tools {

std::string plain_log_text(std::string_view log) {
  std::string text;
  while (!log.empty()) {
    const std::size_t end =
        log.starts_with("\x1b[") ? log.find_first_not_of("0123456789;:", 2) : std::string::npos;
    if (end != std::string::npos && (log[end] == 'm' || log[end] == 'K')) {
      log.remove_prefix(end + 1);
      continue;
    }
    if (!log.starts_with("\r\n")) text += log.front();
    log.remove_prefix(1);
  }
  return text;
}

std::string MatrixRun::log_tail(std::size_t max_bytes) const {
  const auto size = static_cast<std::streamoff>(max_bytes);
  std::ifstream file(log, std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - size));
  std::string text(max_bytes, '\0');
  text.resize(static_cast<std::size_t>(file.read(text.data(), size).gcount()));
  return plain_log_text(text);
}

}  // namespace clpersona::tools
