#pragma once

// Oclgrind tells of a kernel's faults only in a log, which it opens when a context is created.

#include <fstream>
#include <functional>

#include "mockicd/executor/kernel_findings.hpp"

namespace clpersona::mockicd::executor {

/// Why Oclgrind gave up, if this text of its says that it did.
std::string oclgrind_fatal_error(std::string_view text);

class OclgrindLog {
 public:
  /// The context that `create_context` makes writes to this log.
  explicit OclgrindLog(const std::function<void()>& create_context);

  /// The reports since the last call. Their text is passed on to the user's OCLGRIND_LOG, if any.
  /// Fails if Oclgrind gave up on the kernel.
  std::vector<KernelFinding> take_findings();

 private:
  std::string users_log_;
  std::ifstream file_;
};

}  // namespace clpersona::mockicd::executor
