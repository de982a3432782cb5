#include "mockicd/program/range.hpp"

#include "mockicd/program/kernel_answers.hpp"
#include "persona/model/kernel_facts.hpp"
#include "persona/model/local_size.hpp"

namespace clpersona::mockicd {

Sizes local_size_of(const NDRange& range, const KernelOnDevice& kernel) {
  if (range.has_local_size) return range.local;
  const Sizes& required = kernel.built.code.signature.required_work_group_size;
  if (required[0] != 0) return required;
  const persona::Device& device = kernel.device.profile;
  // An answer for this very kernel may be a hard limit. The driver's usual one is not.
  const bool has_own_limit =
      known_kernel_answer(kernel.built, kernel.device, CL_KERNEL_WORK_GROUP_SIZE) != nullptr;
  const persona::GroupLimits limits{kernel.max_work_group_size,
                                    has_own_limit
                                        ? kernel.max_work_group_size
                                        : kernel.device.number(CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                    kernel_work_group_size_multiple(kernel.built, kernel.device)};
  return persona::default_local_size(
      device, persona::kernel_fact(device, persona::KernelFact::default_local_size), range.global,
      limits);
}

}  // namespace clpersona::mockicd
