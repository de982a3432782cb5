#pragma once

#include <string_view>

namespace clpersona::mockicd {

/// Our function of this name, or one that says that it is not modelled.
void* function_named(std::string_view name);

/// What clGetExtensionFunctionAddress gives an application. The ICD and the test kit each define
/// that entry point, since the ICD's also serves the loader.
void* resolve_on_any_platform(const char* name);

}  // namespace clpersona::mockicd
