#include "support/os/signals.hpp"

#include <dlfcn.h>

#include <array>
#include <csignal>
#include <cstring>

namespace clpersona::os {

bool ignores_child_processes() {
  struct sigaction action {};
  ::sigaction(SIGCHLD, nullptr, &action);
  return action.sa_handler == SIG_IGN || (action.sa_flags & SA_NOCLDWAIT) != 0;
}

void stop_ignoring_child_processes() { std::signal(SIGCHLD, SIG_DFL); }

struct LlvmHandlerGuard::Handlers {
  std::array<struct sigaction, 32> by_signal{};
  stack_t stack{};
};

LlvmHandlerGuard::LlvmHandlerGuard() : saved_(std::make_unique<Handlers>()) {
  ::sigaltstack(nullptr, &saved_->stack);
  for (int number = 1; number < std::ssize(saved_->by_signal); ++number) {
    ::sigaction(number, nullptr, &saved_->by_signal[number]);
  }
}

LlvmHandlerGuard::~LlvmHandlerGuard() {
  // LLVM also replaces this thread's signal stack, which its owner may later free.
  ::sigaltstack(&saved_->stack, nullptr);
  for (int number = 1; number < std::ssize(saved_->by_signal); ++number) {
    struct sigaction now {};
    ::sigaction(number, nullptr, &now);
    Dl_info owner{};
    // Another thread of the application may have installed its own handler in the meantime.
    if (now.sa_handler != saved_->by_signal[number].sa_handler &&
        ::dladdr(reinterpret_cast<void*>(now.sa_handler), &owner) != 0 &&
        std::strstr(owner.dli_fname, "LLVM") != nullptr) {
      ::sigaction(number, &saved_->by_signal[number], nullptr);
    }
  }
}

}  // namespace clpersona::os
