#pragma once

// The local size that a driver chooses for a launch that gives none.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// What a kernel allows and prefers, in work-items.
struct GroupLimits {
  std::size_t kernel_size = 1;   ///< CL_KERNEL_WORK_GROUP_SIZE
  std::size_t largest_size = 1;  ///< what the driver would launch
  std::size_t preferred_multiple = 1;
};

/// `method` is a value of the kernel fact default_local_size.
std::array<std::size_t, 3> default_local_size(const Device& device, std::string_view method,
                                              const std::array<std::size_t, 3>& global_size,
                                              const GroupLimits& limits);

}  // namespace clpersona::persona
