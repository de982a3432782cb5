#pragma once

// Changes to which platforms and devices a machine has, and in what order. Each throws Error for a
// position that does not exist, and if the machine would exceed its limits.

#include "persona/edit/assignment.hpp"

namespace clpersona::persona {

/// What the platforms and devices that edits copy may take in memory.
inline constexpr std::size_t max_copied_bytes = std::size_t{32} << 20;

// The value lists positions, of which any may be left out or repeated, or is "none". Copies draw on
// `budget`.
void arrange_platforms(const Assignment& assignment, Profile& profile, std::size_t& budget);
void arrange_devices(const Assignment& assignment, Profile& profile, std::size_t& budget);

/// Returns one profile with the platforms of all, in order.
Profile combine_profiles(std::vector<Profile> profiles);

}  // namespace clpersona::persona
