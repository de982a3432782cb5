#pragma once

// Profiles to and from their JSON text. Errors name the file, the JSON path and the cause.

#include "persona/profile.hpp"

namespace clpersona::persona {

/// Loads a catalogue name, a name on CLPERSONA_PATH, or a file, with all that it refers to.
Profile load_profile(std::string_view persona);

/// `file` is named in errors, and relative references start beside it.
Profile parse_profile(std::string_view text, const std::string& file);

/// What becomes of data that a device borrows with "from".
enum class Borrowed : std::uint8_t { refer, copy };

/// Stable order, one answer a line.
std::string profile_text(const Profile& profile, Borrowed borrowed = Borrowed::refer);

}  // namespace clpersona::persona
