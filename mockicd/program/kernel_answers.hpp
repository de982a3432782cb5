#pragma once

// A kernel's answers. A profile's override comes first, then a recording of this very kernel, then
// what the driver answered for the recorder's probe kernels.

#include "mockicd/program/build.hpp"

namespace clpersona::mockicd {

/// An override's or a recording's answer to a work-group query; null where there is none.
const persona::Answer* known_kernel_answer(const BuiltKernel& kernel, const Device& device,
                                           cl_uint id);

std::size_t kernel_work_group_size(const BuiltKernel& kernel, const Device& device);
std::size_t kernel_work_group_size_multiple(const BuiltKernel& kernel, const Device& device);

/// CL_KERNEL_LOCAL_MEM_SIZE with __local arguments of this size set.
std::uint64_t reported_local_bytes(const BuiltKernel& kernel, const Device& device,
                                   std::uint64_t argument_bytes);

/// What counts against the device's local memory, whether the driver reports it or not.
std::uint64_t needed_local_bytes(const BuiltKernel& kernel, const Device& device,
                                 std::uint64_t argument_bytes);

/// 0 where the whole work-group is one sub-group.
std::size_t kernel_sub_group_size(const BuiltKernel& kernel, const Device& device);

}  // namespace clpersona::mockicd
