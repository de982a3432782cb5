#include "mockicd/api/ext/unmodelled.hpp"

#include <utility>

#include "persona/spec/functions.hpp"

// Declared by headers that we do not include, or only by newer ones.
struct IDirect3DSurface9;
struct _VAImageFormat;
struct _cl_accelerator_intel;
struct _cl_bus_address_amd;
struct _cl_callback_data;
struct _cl_mutable_command_khr;
struct _cl_tracing_handle;

namespace clpersona::mockicd {
namespace {

cl_int refuse_function(const char* name, cl_int* errcode_ret = nullptr) {
  const cl_int code = run_internal_call(name, [&] {
    const persona::Function* function = persona::find_function(name);
    const std::string_view extension = function != nullptr ? function->extension : "";
    cannot_model(extension.empty() ? "function" : extension, CL_INVALID_OPERATION,
                 "clpersona has no model of this function{}{}", extension.empty() ? "" : " of ",
                 extension);
  });
  if (errcode_ret != nullptr) *errcode_ret = code;
  return code;
}

}  // namespace

#define RETURNS_CODE(name, ...) \
  LINKAGE cl_int CL_API_CALL name(__VA_ARGS__) { return refuse_function(#name); }
#define RETURNS_NOTHING(name, ...) \
  LINKAGE void CL_API_CALL name(__VA_ARGS__) { refuse_function(#name); }
#define RETURNS_OBJECT(name, result, ...)                             \
  LINKAGE result CL_API_CALL name(__VA_ARGS__, cl_int* errcode_ret) { \
    refuse_function(#name, errcode_ret);                              \
    return nullptr;                                                   \
  }

namespace unmodelled {

// The test kit exports these, as a loader does.
#define LINKAGE CL_ENTRY
#include "mockicd/api/ext/unmodelled_loader_functions.def"
#undef LINKAGE

// These are internal, because the headers' declarations of provisional extensions vary.
#define LINKAGE static
#include "mockicd/api/ext/unmodelled_extension_functions.def"
#undef LINKAGE

}  // namespace unmodelled

#undef RETURNS_CODE
#undef RETURNS_NOTHING
#undef RETURNS_OBJECT

cl_int CL_API_CALL unknown_function() { return refuse_function("an unknown function"); }

void* unmodelled_function(std::string_view wanted) {
  static const std::pair<std::string_view, void*> functions[] = {
#define RETURNS_CODE(name, ...) {#name, reinterpret_cast<void*>(unmodelled::name)},
#define RETURNS_NOTHING RETURNS_CODE
#define RETURNS_OBJECT RETURNS_CODE
#include "mockicd/api/ext/unmodelled_extension_functions.def"
#include "mockicd/api/ext/unmodelled_loader_functions.def"
#undef RETURNS_CODE
#undef RETURNS_NOTHING
#undef RETURNS_OBJECT
  };
  for (const auto& [name, function] : functions) {
    if (name == wanted) return function;
  }
  return reinterpret_cast<void*>(unknown_function);
}

}  // namespace clpersona::mockicd
