#pragma once

// For --results: new memory is cleared, as a persona's is, so that a launch's key never holds what
// the card happened to have there.

#include <array>
#include <cstddef>
#include <span>

#include "persona/spec/opencl.hpp"

namespace clpersona::recorder::layer {

/// The SVM allocation that holds this address; empty if there is none.
std::span<std::byte> allocation_of(const void* address);

/// In the terms of a command's region.
std::array<std::size_t, 3> image_region(cl_mem image);

}  // namespace clpersona::recorder::layer
