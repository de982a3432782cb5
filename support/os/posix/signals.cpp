#include "support/os/signals.hpp"

#include <dlfcn.h>

#include <cstring>

namespace clpersona::os {

bool ignores_child_processes() {
  struct sigaction action {};
  ::sigaction(SIGCHLD, nullptr, &action);
  return action.sa_handler == SIG_IGN || (action.sa_flags & SA_NOCLDWAIT) != 0;
}

void attend_to_child_processes() { std::signal(SIGCHLD, SIG_DFL); }

LlvmHandlerGuard::LlvmHandlerGuard() {
  for (int number = 1; number < std::ssize(before_); ++number) {
    ::sigaction(number, nullptr, &before_[number]);
  }
}

LlvmHandlerGuard::~LlvmHandlerGuard() {
  for (int number = 1; number < std::ssize(before_); ++number) {
    struct sigaction now {};
    ::sigaction(number, nullptr, &now);
    Dl_info owner{};
    // Another thread of the host may have set one of its own meanwhile.
    if (now.sa_handler != before_[number].sa_handler &&
        ::dladdr(reinterpret_cast<void*>(now.sa_handler), &owner) != 0 &&
        std::strstr(owner.dli_fname, "LLVM") != nullptr) {
      ::sigaction(number, &before_[number], nullptr);
    }
  }
}

}  // namespace clpersona::os
