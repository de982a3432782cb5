#pragma once

#include <string>

#include "support/os/workers.hpp"

namespace clpersona::tools {

/// Throws the Error that load_executor() would. The driver is loaded in a worker, because it would
/// leave threads and signal handlers in this process.
void check_executor(const std::string& name);

/// The worker's side of check_executor().
inline constexpr const char* executor_check_task = "check-executor";
void perform_executor_check_task(const os::WorkerJob& job, os::WorkerLink& link);

}  // namespace clpersona::tools
