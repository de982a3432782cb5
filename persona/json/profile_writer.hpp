#pragma once

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Whether data that a device borrows with "from" is written as that reference or as a copy.
enum class Borrowed : std::uint8_t { refer, copy };

/// The profile's JSON text, in a stable order and with one answer per line.
std::string profile_text(const Profile& profile, Borrowed borrowed = Borrowed::refer);

}  // namespace clpersona::persona
