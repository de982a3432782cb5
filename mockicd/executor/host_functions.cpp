#include "mockicd/executor/host_functions.hpp"

namespace clpersona::mockicd::executor {

bool HostFunctions::handles(const KernelOnDevice& kernel) const {
  return stand_ins.contains(kernel.built.name());
}

bool HostFunctions::run(const Launch& launch, std::span<const Operand> operands,
                        bool /*has_fallback*/) {
  // A copy, because the test may replace it while the lock is released.
  const StandIn stand_in = stand_ins.at(launch.kernel.built.name());
  NDRange range = launch.range;
  range.local = local_size_of(range, launch.kernel);
  cl_int status = CL_SUCCESS;
  Call::call_application([&] {
    status = stand_in(range, operands.first(launch.kernel.built.code.signature.parameters.size()));
  });
  if (status >= CL_SUCCESS) return true;
  throw Rejection{{},
                  status,
                  format("the stand-in for {} failed", launch.kernel.built.name()),
                  FindingKind::injected};
}

}  // namespace clpersona::mockicd::executor
