#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <tuple>

#include "support/os/files.hpp"
#include "support/os/posix/descriptor.hpp"

namespace clpersona::os {
namespace {

const bool started_without_standard_output = ::fcntl(STDOUT_FILENO, F_GETFD) < 0;
const bool started_without_standard_error = ::fcntl(STDERR_FILENO, F_GETFD) < 0;

}  // namespace

void write_standard_error(std::string_view text) {
  // A stream that was inherited or redirected on purpose has no FD_CLOEXEC.
  if (started_without_standard_error || ::fcntl(STDERR_FILENO, F_GETFD) != 0) return;
  write_all(STDERR_FILENO, text);
}

void write_standard_output(std::string_view text) {
  if (started_without_standard_output || ::fcntl(STDOUT_FILENO, F_GETFD) != 0) return;
  const WriteSignalGuard signals;
  if (std::fflush(stdout) == 0) write_all(STDOUT_FILENO, text);
}

void reserve_standard_streams() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(number, F_GETFD) >= 0) continue;
    std::ignore = ::open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace clpersona::os
