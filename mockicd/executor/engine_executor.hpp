#pragma once

#include "mockicd/executor/executor.hpp"
#include "mockicd/program/executor_choice.hpp"

namespace clpersona::mockicd::engine {
class Program;
}

namespace clpersona::mockicd::executor {

/// Runs launches on our own engine, as the persona's device would.
class EngineExecutor final : public Executor {
 public:
  EngineExecutor();

  bool handles(const KernelOnDevice& /*kernel*/) const override {
    return executor_choice().is_engine();
  }
  bool run(const Launch& launch, std::span<const Operand> operands, bool has_fallback) override;

  void before_fork() override;
  void after_fork_in_parent() override;
  void after_fork_in_child() override;

 private:
  /// The first use may release the lock while clang runs.
  engine::Program& program_of(const KernelOnDevice& kernel);
  unsigned thread_count() const;

  const std::string threads_setting_;
};

}  // namespace clpersona::mockicd::executor
