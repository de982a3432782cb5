#pragma once

#include "mockicd/core/conduct.hpp"
#include "mockicd/core/context.hpp"

namespace clpersona::mockicd {

/// Meets the rules for a new image's format, and gives one that can be stored.
cl_image_format check_image_format(RuleContext rules, const Context& context,
                                   const cl_image_format* image_format, cl_mem_object_type type,
                                   cl_mem_flags flags);

}  // namespace clpersona::mockicd
