// How loaders and applications find our functions: by slot, and by name.

#include "mockicd/api/dispatch.hpp"

#include <CL/cl_icd.h>

#include <algorithm>
#include <cstddef>

#include "mockicd/api/ext/unmodelled.hpp"
#include "mockicd/core/call.hpp"
#include "mockicd/core/machine.hpp"

namespace clpersona::mockicd {
namespace {

/// Tables carry no length, and loaders newer than our headers read behind the slots we know.
constexpr std::size_t table_slots = 256;
/// Of OpenCL 3.1, and so not in older headers.
constexpr std::size_t suggested_local_size_slot = 149;

using DispatchTable = std::array<void*, table_slots>;
static_assert(sizeof(cl_icd_dispatch) <= sizeof(DispatchTable));

DispatchTable make_dispatch_table() {
  DispatchTable table;
  table.fill(unmodelled_function(""));
#define PUT(name, function) \
  table[offsetof(cl_icd_dispatch, name) / sizeof(void*)] = reinterpret_cast<void*>(function);
#define SLOT(name) PUT(name, name)
#define UNMODELLED_SLOT(name) PUT(name, unmodelled_function(#name))
#define ALIAS_SLOT(name, ours) PUT(name, ours)
#define EXTENSION(name)
#define ALIAS(name, ours)
#include "mockicd/core/entry_points.def"
#undef PUT
  table[suggested_local_size_slot] = function_named("clGetKernelSuggestedLocalWorkSize");
  return table;
}

void* resolve_on(const Platform& platform, const char* name) {
  const auto& names = platform.profile.extension_functions.names;
  return name != nullptr && std::ranges::count(names, name) != 0 ? function_named(name) : nullptr;
}

}  // namespace

const void* dispatch_table() {
  static const DispatchTable table = make_dispatch_table();
  return table.data();
}

void* function_named(std::string_view wanted) {
  static const std::pair<std::string_view, void*> modelled[] = {
#define ALIAS(name, ours) {#name, reinterpret_cast<void*>(ours)},
#define SLOT(name) ALIAS(name, name)
#define UNMODELLED_SLOT(name)
#define ALIAS_SLOT(name, ours) ALIAS(name, ours)
#define EXTENSION(name) ALIAS(name, name)
#include "mockicd/core/entry_points.def"
  };
  for (const auto& [name, function] : modelled) {
    if (name == wanted) return function;
  }
  return unmodelled_function(wanted);
}

void* resolve_on_any_platform(const char* name) {
  for (const Ref<Platform>& platform : current_machine().platforms) {
    if (void* function = resolve_on(*platform, name)) return function;
  }
  return nullptr;
}

CL_ENTRY void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                        const char* func_name) {
  return CL_CALL(platform, func_name)(
      nullptr, [&] { return resolve_on(from_handle<Platform>(platform), func_name); });
}

}  // namespace clpersona::mockicd
