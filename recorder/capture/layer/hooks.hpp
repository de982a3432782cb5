#pragma once

// How the layer stands between an application and its driver.

#include <CL/cl_icd.h>

#include <cstddef>
#include <vector>

namespace clpersona::recorder::layer {

/// The functions behind ours, for a handle of the driver.
const cl_icd_dispatch& next(const void* handle);

struct Hook {
  std::size_t slot;
  void* function;
  int since;  ///< an older driver's table may end before the slot
};

/// A row of a table of hooks. The cast checks the function's type.
#define HOOK(name, function, since)                                              \
  Hook {                                                                         \
    offsetof(cl_icd_dispatch, name) / sizeof(void*),                             \
        reinterpret_cast<void*>(static_cast<decltype(&::name)>(function)), since \
  }

std::vector<Hook> program_hooks();
std::vector<Hook> launch_hooks();
/// These two are only for --results.
std::vector<Hook> fresh_memory_hooks();
std::vector<Hook> snapshot_hooks();

/// What a clGet*Info function gives; zero when it fails.
template <class Value, class Function, class... Subjects>
Value answer(Function function, Subjects... subjects) {
  Value value{};
  function(subjects..., sizeof value, &value, nullptr);
  return value;
}

template <class Item, class Function, class... Subjects>
std::vector<Item> list_answer(Function function, Subjects... subjects) {
  std::size_t size = 0;
  function(subjects..., 0, nullptr, &size);
  std::vector<Item> items(size / sizeof(Item));
  if (!items.empty()) function(subjects..., size, items.data(), nullptr);
  return items;
}

}  // namespace clpersona::recorder::layer
