#pragma once

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// What becomes of data that a device borrows with "from".
enum class Borrowed : std::uint8_t { refer, copy };

/// Stable order, one answer a line.
std::string profile_text(const Profile& profile, Borrowed borrowed = Borrowed::refer);

}  // namespace clpersona::persona
