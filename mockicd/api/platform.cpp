#include "mockicd/api/platform.hpp"

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/core/machine.hpp"

namespace clpersona::mockicd {

Platform& platform_or_first(cl_platform_id handle) {
  if (handle == nullptr && !current_machine().platforms.empty()) {
    return *current_machine().platforms.front();
  }
  return from_handle<Platform>(handle);
}

cl_int list_platforms(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms) {
  if (platforms != nullptr && num_entries == 0) {
    reject("zero-entries", CL_INVALID_VALUE, "platforms is not NULL, but num_entries is 0");
  }
  if (platforms == nullptr && num_platforms == nullptr) {
    reject("null-output", CL_INVALID_VALUE, "platforms and num_platforms are both NULL");
  }
  const std::vector<Ref<Platform>>& all = current_machine().platforms;
  if (num_platforms != nullptr) *num_platforms = static_cast<cl_uint>(all.size());
  for (std::size_t at = 0; platforms != nullptr && at < num_entries && at < all.size(); ++at) {
    platforms[at] = all[at]->handle();
  }
  return all.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

CL_ENTRY cl_int CL_API_CALL clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms,
                                             cl_uint* num_platforms) {
  return CL_CALL(num_entries, platforms, num_platforms)(
      [&] { return list_platforms(num_entries, platforms, num_platforms); });
}

CL_ENTRY cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                              size_t param_value_size, void* param_value,
                                              size_t* param_value_size_ret) {
  return CL_CALL(platform, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    const Platform& asked = platform_or_first(platform);
    return InfoOutput{param_value_size, param_value, param_value_size_ret}.replay(
        asked.answers[param_name], asked.profile.info.buffers, asked.machine.strict,
        persona::Scope::platform, param_name);
  });
}

CL_ENTRY cl_int CL_API_CALL clUnloadPlatformCompiler(cl_platform_id platform) {
  return CL_CALL(platform)([&] { from_handle<Platform>(platform); });
}

CL_ENTRY cl_int CL_API_CALL clUnloadCompiler() {
  return CL_CALL()([] {});
}

}  // namespace clpersona::mockicd
