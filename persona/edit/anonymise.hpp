#pragma once

#include <span>

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Replaces UUIDs, LUIDs and bus addresses with placeholders, marked as inferred. A placeholder
/// depends only on the device's name and on the order in which distinct values first appear: equal
/// values stay equal, different ones stay different, zero stays zero, and replacing twice changes
/// nothing.
void replace_identifiers(Profile& profile);

/// For profiles that are combined into one machine. Devices of different profiles get different
/// placeholders even if their real values are equal.
void replace_identifiers(std::span<Profile> profiles);

}  // namespace clpersona::persona
