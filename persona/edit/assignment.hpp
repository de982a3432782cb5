#pragma once

// One argument of --set: "[NUMBER:][KERNEL:]NAME[@PART]...=VALUE", or the same with += or -=.

#include <algorithm>
#include <functional>
#include <set>

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// The reason with which an edited value is marked as inferred.
inline constexpr const char* edit_mark = "edited";

/// Whether a value with this "inferred" mark was set by --set, or by a profile that extends
/// another.
inline bool is_hand_edit(std::string_view mark) { return mark == edit_mark || mark == "authored"; }

struct Assignment {
  enum class Operation : std::uint8_t { replace, add, remove };

  std::optional<std::uint64_t> position;
  std::string kernel;
  std::string name;
  Operation operation = Operation::replace;
  std::string value;

  /// The name up to its first @, in lower case.
  std::string base_name() const;
  /// What follows each @ of the name.
  std::vector<std::string> parts() const;
  /// Whether the value is this word, in any letter case.
  bool is(std::string_view word) const;

  // These throw Error if the assignment has what they name.
  void refuse_list_operation() const;
  void refuse_parts() const;

  /// Applies the operation to a list, with these items as the value.
  template <class Item>
  void change(std::vector<Item>& list, const std::vector<Item>& items) const {
    std::set<Item> given(items.begin(), items.end());
    if (operation == Operation::replace) {
      list = items;
    } else if (operation == Operation::remove) {
      std::erase_if(list, [&](const Item& item) { return given.contains(item); });
    } else {
      for (const Item& item : list) given.erase(item);
      for (const Item& item : items) {
        if (given.erase(item) != 0) list.push_back(item);
      }
    }
  }
};

/// Throws Error.
Assignment parse_assignment(std::string_view text);

// These visit the platforms or devices that the assignment's number selects, or all if it has none.
// They throw Error if the machine has none of that number.
void for_each_platform(const Assignment& assignment, Profile& profile,
                       const std::function<void(Platform&, std::size_t at)>& visit);
void for_each_device(const Assignment& assignment, Profile& profile,
                     const std::function<void(Device&, std::size_t at, std::size_t index)>& visit);

}  // namespace clpersona::persona
