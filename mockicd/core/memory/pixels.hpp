#pragma once

// How image formats store an element.

#include <string>

#include "persona/spec/opencl.hpp"

namespace clpersona::mockicd {

/// 0 if the channel order or data type is unknown.
std::size_t element_size(const cl_image_format& image_format);

/// Whether the specification allows this combination of order and data type.
bool is_legal_format(const cl_image_format& image_format);

bool is_planar_format(const cl_image_format& image_format);

/// One element of a fill colour: four floats, ints or unsigned ints, depending on the data type.
std::string encode_color(const cl_image_format& image_format, const void* color);

}  // namespace clpersona::mockicd
