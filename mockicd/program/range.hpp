#pragma once

// The work-items of a launch.

#include <array>

#include "mockicd/core/memory/region.hpp"
#include "mockicd/program/kernel.hpp"

namespace clpersona::mockicd {

using Sizes = std::array<std::size_t, 3>;

inline std::size_t item_count(const Sizes& sizes) {
  return saturating_multiply(saturating_multiply(sizes[0], sizes[1]), sizes[2]);
}

/// Dimensions that are not used have one work-item.
struct NDRange {
  cl_uint dimensions = 1;
  Sizes offset{};
  Sizes global{1, 1, 1};
  Sizes local{1, 1, 1};
  bool has_local_size = false;
};

/// The local size that the call or the kernel specifies. If neither does, the largest one within
/// the device's limits that divides the global size.
Sizes local_size_of(const NDRange& range, const KernelOnDevice& kernel);

}  // namespace clpersona::mockicd
