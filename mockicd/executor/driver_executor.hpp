#pragma once

#include <mutex>
#include <string>

#include "mockicd/executor/driver.hpp"
#include "mockicd/executor/executor.hpp"
#include "mockicd/program/executor_choice.hpp"

namespace clpersona::mockicd::executor {

/// Runs launches on the real driver that CLPERSONA_EXECUTE names, which it loads on first use.
class DriverExecutor final : public Executor {
 public:
  bool handles(const KernelOnDevice& /*kernel*/) const override {
    return executor_choice().is_driver();
  }
  bool run(const Launch& launch, std::span<const Operand> operands, bool has_fallback) override;

  void before_fork() override { loading_mutex_.lock(); }
  void after_fork_in_parent() override { loading_mutex_.unlock(); }
  void after_fork_in_child() override;

 private:
  /// Called without the runtime's lock, and must not take it: a fork takes that lock first.
  Driver& loaded_driver();

  const std::string driver_name_ = executor_choice().of_environment;
  std::mutex loading_mutex_;
  Driver* driver_ = nullptr;  ///< never destroyed, because drivers do not survive that
  bool forked_since_loading_ = false;
};

}  // namespace clpersona::mockicd::executor
