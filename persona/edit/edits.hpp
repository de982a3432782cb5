#pragma once

// Changes to a profile. Each keeps the related answers in step, and marks what it changes.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Applies texts of the form "[NUMBER:][KERNEL:]NAME=VALUE", where NAME is a query or a rule of
/// conduct, NUMBER counts the machine's devices (or platforms) from 0, and "+=" adds to a list.
/// No assignment is undone to keep up with another. Throws Error.
void set_answers(Profile& profile, const std::vector<std::string>& assignments);

using NameTest = bool (*)(const std::string& name);

/// Takes extensions and OpenCL C features away from every platform and device. One that the
/// profile lacks is passed over, unless it is unknown to our tables and to `is_offered_elsewhere`:
/// that is probably a typing error, and throws Error.
void remove_extensions(Profile& profile, const std::vector<std::string>& names,
                       NameTest is_offered_elsewhere);

/// One machine with the platforms of each, in order. Throws Error past the limits.
Profile combine_profiles(std::vector<Profile> profiles);

}  // namespace clpersona::persona
