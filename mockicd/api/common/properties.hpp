#pragma once

// Lists of names and values that end in 0.

#include <algorithm>
#include <span>
#include <vector>

#include "mockicd/core/conduct.hpp"

namespace clpersona::mockicd {

/// With its terminating 0, as queries return it. Empty for NULL.
template <class T>
std::vector<T> property_list(const T* list) {
  if (list == nullptr) return {};
  const T* end = list;
  while (*end != 0) end += 2;
  return {list, end + 1};
}

/// Calls visit(name, value) for each pair, and applies `repeated` to a name that appears twice.
template <class T, class Visit>
void for_each_property(const std::vector<T>& list, const Device& device, Rule repeated,
                       Visit visit) {
  for (std::size_t at = 0; at + 1 < list.size(); at += 2) {
    for (std::size_t earlier = 0; earlier < at; earlier += 2) {
      if (list[earlier] != list[at]) continue;
      apply_rule(repeated, device, "properties contains {:#x} twice", list[at]);
    }
    visit(list[at], list[at + 1]);
  }
}

/// A property that an extension defines.
struct ExtensionProperty {
  std::uint64_t name;
  std::string_view extension;
  bool is_hint;  ///< ignoring it changes no result
};

/// For a name that is not in the core API. Applies `unknown` unless the device supports it.
inline void check_extension_property(std::span<const ExtensionProperty> table, std::uint64_t name,
                                     RuleContext rules, Rule unknown) {
  for (const ExtensionProperty& row : table) {
    if (row.name != name || !rules.device.has_extension(row.extension)) continue;
    if (row.is_hint) return;
    cannot_model(CL_INVALID_OPERATION, "clpersona has no model of the property {:#x} of {}", name,
                 row.extension);
  }
  apply_rule(unknown, rules, "properties contains {:#x}, which the device does not support", name);
}

}  // namespace clpersona::mockicd
