// What a loader needs beyond the OpenCL API. These calls are not the application's.

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/dispatch.hpp"
#include "mockicd/api/platform.hpp"

namespace clpersona::mockicd {
namespace {

cl_int CL_API_CALL platforms_for_loader(cl_uint num_entries, cl_platform_id* platforms,
                                        cl_uint* num_platforms) {
  return run_internal_call("clIcdGetPlatformIDsKHR",
                           [&] { return list_platforms(num_entries, platforms, num_platforms); });
}

/// ocl-icd drops a platform that does not list cl_khr_icd. Only the loader calls this function, so
/// applications still get the recorded list.
cl_int CL_API_CALL platform_info_for_loader(cl_platform_id platform, cl_platform_info name,
                                            size_t size, void* value, size_t* size_ret) {
  return run_internal_call("clGetPlatformInfo", [&] {
    const persona::Answer& answer = from_handle<Platform>(platform).answers[name];
    if (name != CL_PLATFORM_EXTENSIONS && !answer.ok()) return answer.error;
    InfoOutput{size, value, size_ret}.write(
        name == CL_PLATFORM_EXTENSIONS ? persona::text_bytes("cl_khr_icd") : answer.bytes,
        persona::ParamSizeHandling(), name);
    return CL_SUCCESS;
  });
}

}  // namespace

CL_ENTRY void* CL_API_CALL clGetExtensionFunctionAddress(const char* func_name) {
  const std::string_view name = func_name != nullptr ? func_name : "";
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(platforms_for_loader);
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(platform_info_for_loader);
  // These belong to cl_khr_icd 2.0, which a recorded driver may implement and the mock does not.
  if (name.starts_with("clIcd")) return nullptr;
  return CL_CALL(func_name)(nullptr, [&] { return resolve_on_any_platform(func_name); });
}

}  // namespace clpersona::mockicd
