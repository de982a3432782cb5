#pragma once

#include "mockicd/core/device.hpp"

namespace clpersona::mockicd {

/// NULL means the first platform.
Platform& platform_or_first(cl_platform_id handle);

/// What clGetPlatformIDs does.
cl_int list_platforms(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms);

}  // namespace clpersona::mockicd
