#pragma once

// The application's signal settings, which a library must leave as they are.

#include <memory>

namespace clpersona::os {

/// Whether the system reaps this process's children automatically, so that none can be waited for.
bool ignores_child_processes();

/// Undoes that setting, which a process can inherit. Only for the clpersona command.
void stop_ignoring_child_processes();

/// The destructor removes the signal handlers that LLVM has installed since the constructor ran.
class LlvmHandlerGuard {
 public:
  LlvmHandlerGuard();
  ~LlvmHandlerGuard();

 private:
  struct Handlers;
  std::unique_ptr<Handlers> saved_;
};

}  // namespace clpersona::os
