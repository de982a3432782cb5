#pragma once

// Which platform or device of one machine corresponds to which of another, by what they are and not
// by where they are listed.

#include <optional>

#include "persona/model/profile.hpp"

namespace clpersona::tools {

/// The positions of one platform or device in two lists. At least one is present.
struct Pair {
  std::optional<std::size_t> first;
  std::optional<std::size_t> second;

  bool is_complete() const { return first && second; }
};

/// Higher for a closer match of type, vendor, name and driver.
int likeness(const persona::Device& one, const persona::Device& other);
int likeness(const persona::Platform& one, const persona::Platform& other);

/// Whether they are the same model with the same driver.
bool is_same_model(const persona::Device& one, const persona::Device& other);

// Every item is in one pair, and `given` is one of them if it is complete. Unrelated items are
// paired only if nothing else is. The pairs are in the order of the first list, and an item that
// only the second list has follows its predecessor there.
std::vector<Pair> pair_up(const std::vector<persona::Device>& first,
                          const std::vector<persona::Device>& second, Pair given = {});
std::vector<Pair> pair_up(const std::vector<persona::Platform>& first,
                          const std::vector<persona::Platform>& second, Pair given = {});

/// Whether the two lists have the items that they share in different orders.
bool is_reordered(const std::vector<Pair>& pairs);

}  // namespace clpersona::tools
