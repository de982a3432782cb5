#pragma once

#include <string_view>

namespace clpersona::mockicd {

/// A function that can stand in for the named one, whatever its arguments. It makes a "cannot
/// model" finding and fails with CL_INVALID_OPERATION, in errcode_ret if the named one has that.
void* unmodelled_function(std::string_view name);

}  // namespace clpersona::mockicd
