#pragma once

#include <memory>
#include <span>

#include "mockicd/executor/launch.hpp"

namespace clpersona::mockicd::executor {

/// One way of doing the work of a kernel launch. Every function is called with the runtime's lock
/// held, and run() may release it through Call::unlocked().
class Executor {
 public:
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  /// Whether run() should be tried for launches of this kernel. It must be cheap.
  virtual bool handles(const KernelOnDevice& kernel) const = 0;

  /// Does the work and returns true, or throws a Rejection. If `has_fallback`, it may instead
  /// return false, which passes the launch to the next executor.
  virtual bool run(const Launch& launch, std::span<const Operand> operands, bool has_fallback) = 0;

  // See RuntimePart.
  virtual void reset() {}
  virtual void before_fork() {}
  virtual void after_fork_in_parent() {}
  virtual void after_fork_in_child() {}

 protected:
  Executor() = default;

  /// What this executor keeps between the launches of one build. The first use constructs it.
  template <class State, class... Arguments>
  State& state_of(Build& build, const Arguments&... arguments) const {
    std::shared_ptr<void>& state = build.executor_states[this];
    if (!state) state = std::make_shared<State>(arguments...);
    return *static_cast<State*>(state.get());
  }
};

}  // namespace clpersona::mockicd::executor
