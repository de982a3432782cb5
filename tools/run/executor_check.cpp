#include "tools/run/executor_check.hpp"

#include <chrono>

#include "support/opencl/executors.hpp"

namespace clpersona::tools {

void check_executor(const std::string& name) {
  os::run_worker({executor_check_task, {os::WorkerMessage{name}}});
}

void perform_executor_check_task(const os::WorkerJob& job, os::WorkerLink& link) {
  link.begin_step(0, std::chrono::minutes(1));
  load_executor(job.input.at(0).at(0));
}

}  // namespace clpersona::tools
