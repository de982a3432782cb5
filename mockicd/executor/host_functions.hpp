#pragma once

#include <functional>
#include <map>
#include <string>

#include "mockicd/executor/executor.hpp"

namespace clpersona::mockicd::executor {

/// Runs a test's stand-ins: host functions in place of kernels.
class HostFunctions final : public Executor {
 public:
  /// Returns the status of the launch. It runs with no lock held.
  using StandIn = std::function<cl_int(const NDRange& range, std::span<const Operand> arguments)>;

  bool handles(const KernelOnDevice& kernel) const override;
  bool run(const Launch& launch, std::span<const Operand> operands, bool has_fallback) override;
  void reset() override { stand_ins.clear(); }

  /// By kernel name.
  std::map<std::string, StandIn, std::less<>> stand_ins;
};

}  // namespace clpersona::mockicd::executor
