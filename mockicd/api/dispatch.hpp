#pragma once

namespace clpersona::mockicd {

/// What clGetExtensionFunctionAddress returns to an application. The ICD and the test kit each
/// define that entry point, because the ICD's also serves the loader.
void* resolve_on_any_platform(const char* name);

}  // namespace clpersona::mockicd
