#pragma once

#include "mockicd/core/context.hpp"

namespace clpersona::mockicd {

/// The capabilities that at least one of its devices has.
cl_device_svm_capabilities svm_capabilities(const Context& context);

}  // namespace clpersona::mockicd
