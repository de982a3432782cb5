#include "support/os/posix/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>

#include "support/os/threads.hpp"

namespace clpersona::os {
namespace {

constexpr int write_signals[] = {SIGPIPE, SIGXFSZ};

}  // namespace

Descriptor::~Descriptor() {
  if (!is_open()) return;
  const CancellationGuard guard;
  const int cause = errno;
  ::close(number_);
  errno = cause;
}

Descriptor above_child_descriptors(int number) {
  Descriptor original(number);
  if (number < 0 || number > last_child_descriptor) return original;
  return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, last_child_descriptor + 1));
}

WriteSignalGuard::WriteSignalGuard() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int number : write_signals) ::sigaddset(&signals, number);
  ::pthread_sigmask(SIG_BLOCK, &signals, &blocked_before_);
  errno = 0;
}

WriteSignalGuard::~WriteSignalGuard() {
  const int cause = errno;
  if (cause == EPIPE || cause == EFBIG) {
    sigset_t raised;
    ::sigemptyset(&raised);
    ::sigaddset(&raised, cause == EPIPE ? SIGPIPE : SIGXFSZ);
    const timespec no_wait{};
    ::sigtimedwait(&raised, nullptr, &no_wait);
  }
  ::pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
  errno = cause;
}

bool write_all(int descriptor, std::string_view content) {
  const CancellationGuard cancellation;
  const WriteSignalGuard signals;
  while (!content.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor, content.data(), content.size()));
    if (written >= 0) {
      content.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {  // the application has made a standard stream non-blocking
      pollfd room{descriptor, POLLOUT};
      ::poll(&room, 1, -1);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace clpersona::os
