#pragma once

// Changes to a profile. Each also updates the related answers, and marks what it changes.

#include "persona/edit/assignment.hpp"
#include "persona/edit/topology.hpp"

namespace clpersona::persona {

using NameTest = bool (*)(const std::string& name);

/// What edits need to know of the catalogue.
struct EditLookups {
  /// Whether some persona has this extension or feature.
  NameTest is_offered = nullptr;
  /// The table of known defects. It is called only for a name that means nothing else.
  Defects (*known_defects)() = nullptr;
};

inline constexpr std::size_t max_edit_bytes = std::size_t{4} << 20;
inline constexpr std::size_t max_searched_bytes = std::size_t{32} << 20;

/// What edits may still use, in bytes. Those of a profile and of all that it extends share one.
struct EditBudget {
  /// The values, each counted for every device that it changes.
  std::size_t values = max_edit_bytes;
  /// The answers that += and -= search.
  std::size_t searched = max_searched_bytes;
  std::size_t copies = max_copied_bytes;
};

/// Applies the arguments of --without and of --set, which docs/commands.md describes. The platforms
/// and devices are arranged first, so the numbers of all other edits count the new machine's. An
/// assigned value is never changed to agree with another.
/// Without a `budget`, as for the user's own edits, only the copies are limited.
///
/// An extension that the profile lacks is ignored, unless neither our tables nor the catalogue know
/// it, which is probably a typing error. Throws Error, and then leaves the profile as it was.
void apply_edits(Profile& profile, const std::vector<std::string>& unwanted,
                 const std::vector<std::string>& assignments, const EditLookups& lookups,
                 EditBudget* budget = nullptr);

inline void set_answers(Profile& profile, const std::vector<std::string>& assignments) {
  apply_edits(profile, {}, assignments, {});
}

}  // namespace clpersona::persona
