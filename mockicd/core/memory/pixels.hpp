#pragma once

// How image formats store an element.

#include <string>

#include "persona/spec/opencl.hpp"

namespace clpersona::mockicd {

/// 0 when nobody defines the order or the type.
std::size_t element_size(const cl_image_format& format);

/// Whether the specification lets the order and the type go together.
bool is_legal_format(const cl_image_format& format);

/// One element of a fill colour: four floats, ints or unsigned ints, as the type has it.
std::string encode_color(const cl_image_format& format, const void* color);

}  // namespace clpersona::mockicd
