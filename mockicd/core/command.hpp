#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mockicd/core/base/launch_tally.hpp"
#include "mockicd/core/base/rejection.hpp"
#include "mockicd/core/object.hpp"

namespace clpersona::mockicd {

/// Validated work, with everything that the work uses. It belongs to no queue, and can run any
/// number of times. An Event tracks one run of it. The exceptions are clEnqueueSVMFree, which frees
/// once, and maps and unmaps, whose mapping begins and ends in the call that enqueues them.
struct Command {
  /// Throws a Rejection if the work fails.
  void run() const {
    try {
      if (work) work();
    } catch (Rejection& rejection) {
      if (launch != nullptr && rejection.subject.empty()) rejection.subject = launch->kernel;
      throw;
    }
  }

  cl_command_type type = 0;
  /// The entry point that created it, for findings.
  const char* function = nullptr;
  /// Empty for a command that only orders others. It must not change what it has captured.
  std::function<void()> work;
  std::vector<Ref<Object>> objects;
  /// SVM and unified memory, which the application may free while the command is pending.
  std::vector<std::shared_ptr<const void>> allocations;
  /// It uses an allocation, or is a launch whose kernel has a pointer to one.
  bool may_use_shared_memory = false;
  /// The work is a function of the application.
  bool calls_application = false;
  /// Null unless it counts among the kernel launches of the run.
  LaunchTally* launch = nullptr;
};

}  // namespace clpersona::mockicd
