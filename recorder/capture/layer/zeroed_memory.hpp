#pragma once

// With --results, new memory is zeroed, as it is under a persona. Otherwise a launch's key would
// depend on whatever the device's memory held before.

#include <array>
#include <cstddef>
#include <span>

#include "persona/spec/opencl.hpp"

namespace clpersona::recorder::layer {

/// The SVM allocation that contains this address; empty if there is none.
std::span<std::byte> allocation_of(const void* address);

/// The whole image, as the `region` argument of an image command.
std::array<std::size_t, 3> image_region(cl_mem image);

}  // namespace clpersona::recorder::layer
