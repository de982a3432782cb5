#pragma once

#include "mockicd/core/context.hpp"

namespace clpersona::mockicd {

/// What any of its devices offers.
cl_device_svm_capabilities svm_capabilities(const Context& context);

}  // namespace clpersona::mockicd
