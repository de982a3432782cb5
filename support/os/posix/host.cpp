#include "support/os/host.hpp"

#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <ctime>

namespace clpersona::os {

std::string system_name() {
  utsname names{};
  ::uname(&names);
  return std::string(names.sysname) + ' ' + names.machine;
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 16> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F", ::gmtime_r(&now, &parts))};
}

std::size_t error_terminal_columns() {
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace clpersona::os
