#include "mockicd/program/range.hpp"

#include <algorithm>

namespace clpersona::mockicd {

Sizes local_size_of(const NDRange& range, const KernelOnDevice& kernel) {
  if (range.has_local_size) return range.local;
  const Sizes& required = kernel.built.code.signature.required_work_group_size;
  if (required[0] != 0) return required;
  // A profile's limit may be absurd, and the search below takes that many steps.
  constexpr std::size_t max_items = std::size_t{1} << 16;
  const auto limits = kernel.device.profile.info.numbers(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  Sizes group{1, 1, 1};
  std::size_t remaining = std::min(kernel.max_work_group_size, max_items);
  for (std::size_t axis = 0; axis < std::min(group.size(), limits.size()); ++axis) {
    std::size_t size =
        std::max<std::size_t>(std::min({remaining, limits[axis], range.global[axis]}), 1);
    while (range.global[axis] % size != 0) --size;
    group[axis] = size;
    remaining /= size;
  }
  return group;
}

}  // namespace clpersona::mockicd
