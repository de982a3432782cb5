#include "mockicd/executor/executors.hpp"

#include <algorithm>

namespace clpersona::mockicd::executor {

bool Executors::can_run(const KernelOnDevice& kernel) const {
  return std::ranges::any_of(in_order_,
                             [&](const Executor* each) { return each->handles(kernel); });
}

bool Executors::run(const Launch& launch) {
  const std::vector<Operand> operands = launch.operands();
  // There may be none: a test can remove a stand-in after the launch was enqueued.
  std::vector<Executor*> candidates;
  for (Executor* each : in_order_) {
    if (each->handles(launch.kernel)) candidates.push_back(each);
  }
  launch.before_work(operands);
  const bool has_run = std::ranges::any_of(candidates, [&](Executor* each) {
    return each->run(launch, operands, each != candidates.back());
  });
  launch.after_work(operands);
  return has_run;
}

void Executors::call_on_all(void (Executor::*hook)()) {
  for (Executor* each : in_order_) (each->*hook)();
}

}  // namespace clpersona::mockicd::executor
