#include "support/os/shields.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace clpersona::os {

SignalShield::SignalShield() {
  sigset_t blocked;
  ::sigfillset(&blocked);
  for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    ::sigdelset(&blocked, crash);
  sigset_t earlier{};
  ::pthread_sigmask(SIG_BLOCK, &blocked, &earlier);
  static_assert(sizeof earlier <= sizeof earlier_mask_);
  std::memcpy(earlier_mask_.data(), &earlier, sizeof earlier);
}

SignalShield::~SignalShield() {
  sigset_t earlier;
  std::memcpy(&earlier, earlier_mask_.data(), sizeof earlier);
  ::pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
}

StandardDescriptorShield::StandardDescriptorShield() {
  for (int number = 0; number < std::ssize(is_occupied_); ++number) {
    if (::fcntl(number, F_GETFD) >= 0) continue;
    const int opened = ::open("/", O_PATH | O_CLOEXEC);
    is_occupied_[number] = opened == number;
    if (opened >= 0 && opened != number) ::close(opened);
  }
}

StandardDescriptorShield::~StandardDescriptorShield() {
  for (int number = 0; number < std::ssize(is_occupied_); ++number) {
    // Another thread may have put a file of its own there with dup2().
    if (is_occupied_[number] && (::fcntl(number, F_GETFL) & O_PATH) != 0) ::close(number);
  }
}

}  // namespace clpersona::os
