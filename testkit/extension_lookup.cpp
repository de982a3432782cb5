#include "mockicd/api/dispatch.hpp"
#include "mockicd/core/call.hpp"

CL_ENTRY void* clGetExtensionFunctionAddress(const char* func_name) {
  return CL_CALL(func_name)(nullptr,
                            [&] { return clpersona::mockicd::resolve_on_any_platform(func_name); });
}
