#pragma once

// The hooks with which the layer intercepts an application's calls to its driver.

#include <CL/cl_icd.h>

#include <climits>
#include <cstddef>
#include <vector>

namespace clpersona::recorder::layer {

/// The dispatch table to which a hook forwards a call on this handle.
const cl_icd_dispatch& next_dispatch(const void* handle);

struct Hook {
  std::size_t slot;
  void* function;
  int since;  ///< OpenCL version; an older driver's table may end before the slot
};

/// As Hook::since, for a function with no handle that would tell which patched driver it is for.
inline constexpr int only_as_layer = INT_MAX;

/// A row of a table of hooks. The cast checks the function's type.
#define HOOK(name, function, since)                                              \
  Hook {                                                                         \
    offsetof(cl_icd_dispatch, name) / sizeof(void*),                             \
        reinterpret_cast<void*>(static_cast<decltype(&::name)>(function)), since \
  }

std::vector<Hook> program_hooks();
std::vector<Hook> launch_hooks();
/// These are only for --results.
std::vector<Hook> zeroed_memory_hooks();
std::vector<Hook> pending_launch_hooks();
std::vector<Hook> stand_in_hooks();
std::vector<Hook> callback_hooks();

/// The value that a clGet*Info function returns; zero if the call fails.
template <class Value, class Function, class... Arguments>
Value info_value(Function function, Arguments... arguments) {
  Value value{};
  function(arguments..., sizeof value, &value, nullptr);
  return value;
}

template <class Item, class Function, class... Arguments>
std::vector<Item> info_list(Function function, Arguments... arguments) {
  std::size_t size = 0;
  function(arguments..., 0, nullptr, &size);
  std::vector<Item> items(size / sizeof(Item));
  if (!items.empty()) function(arguments..., size, items.data(), nullptr);
  return items;
}

}  // namespace clpersona::recorder::layer
