#include "support/os/host.hpp"

#include <dlfcn.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>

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

bool is_mapped_address(std::uint64_t number) {
  const auto page = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  return number <= UINTPTR_MAX &&
         ::msync(reinterpret_cast<void*>(number / page * page), 1, MS_ASYNC) == 0;
}

std::size_t error_terminal_columns() {
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col != 0 ? size.ws_col : 80;
}

std::vector<std::string> folder_entries(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

void* link_library(const char* name) { return ::dlopen(name, RTLD_LAZY | RTLD_GLOBAL); }

}  // namespace clpersona::os
