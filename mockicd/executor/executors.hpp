#pragma once

#include <array>

#include "mockicd/executor/driver_executor.hpp"
#include "mockicd/executor/engine_executor.hpp"
#include "mockicd/executor/host_functions.hpp"
#include "mockicd/executor/replay.hpp"

namespace clpersona::mockicd::executor {

/// Every executor, in the order in which a launch tries them.
class Executors final : public RuntimePart {
 public:
  static constexpr Id id = Id::executors;

  /// If not, a launch of this kernel completes without doing any work.
  bool can_run(const KernelOnDevice& kernel) const;

  /// Returns whether an executor did the work. It may release the lock.
  bool run(const Launch& launch);

  void reset() override { call_on_all(&Executor::reset); }
  void before_fork() override { call_on_all(&Executor::before_fork); }
  void after_fork_in_parent() override { call_on_all(&Executor::after_fork_in_parent); }
  void after_fork_in_child() override { call_on_all(&Executor::after_fork_in_child); }

  HostFunctions host_functions;

 private:
  void call_on_all(void (Executor::*hook)());

  Replay replay_;
  EngineExecutor engine_;
  DriverExecutor driver_;
  const std::array<Executor*, 4> in_order_{&host_functions, &replay_, &engine_, &driver_};
};

inline Executors& executors() { return Runtime::get().part<Executors>(); }

}  // namespace clpersona::mockicd::executor
