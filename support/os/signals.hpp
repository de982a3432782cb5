#pragma once

// The host's signal handlers, which a library must leave as they are.

#include <array>
#include <csignal>

namespace clpersona::os {

/// Whether the host has its children reaped unseen, so that nobody can wait for one.
bool ignores_child_processes();

/// For our own command alone: it may have inherited that setting.
void attend_to_child_processes();

/// At its end, takes out the handlers that LLVM has put in since its start.
class LlvmHandlerGuard {
 public:
  LlvmHandlerGuard();
  LlvmHandlerGuard(const LlvmHandlerGuard&) = delete;
  LlvmHandlerGuard& operator=(const LlvmHandlerGuard&) = delete;
  ~LlvmHandlerGuard();

 private:
  std::array<struct sigaction, 32> before_{};
};

}  // namespace clpersona::os
