#pragma once

#include <span>

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Replaces UUIDs, LUIDs and bus addresses by stand-ins, marked as inferred. A stand-in depends
/// only on the device's name and on the order in which distinct values first appear: equal values
/// stay equal, others stay apart, zero stays zero, and replacing twice changes nothing.
void replace_identifiers(Profile& profile);

/// For profiles that become one machine: devices of different profiles are kept apart, even where
/// their values are equal.
void replace_identifiers(std::span<Profile> profiles);

}  // namespace clpersona::persona
