#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <tuple>

#include "support/error.hpp"
#include "support/os/files.hpp"
#include "support/os/posix/descriptor.hpp"
#include "support/text.hpp"

namespace clpersona::os {
namespace {

const bool started_without_standard_output = ::fcntl(STDOUT_FILENO, F_GETFD) < 0;
const bool started_without_standard_error = ::fcntl(STDERR_FILENO, F_GETFD) < 0;

}  // namespace

std::string read_waiting_input(std::size_t limit) {
  // Many CI runners leave a pipe open that nobody writes to.
  constexpr int first_wait_ms = 500;
  constexpr int later_wait_ms = 5000;
  std::string text;
  std::array<char, 65536> buffer{};
  pollfd input{STDIN_FILENO, POLLIN, 0};
  while (::isatty(STDIN_FILENO) == 0 &&
         ::poll(&input, 1, text.empty() ? first_wait_ms : later_wait_ms) > 0) {
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count <= 0) break;
    text.append(buffer.data(), static_cast<std::size_t>(count));
    if (text.size() > limit) fail("standard input exceeds the limit of {}", byte_size(limit));
  }
  return text;
}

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
