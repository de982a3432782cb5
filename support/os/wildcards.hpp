#pragma once

#include <string_view>

namespace clpersona::os {

/// Matches as a POSIX shell does, with *, ?, [...] and backslash escapes. It ignores letter case.
bool matches_wildcards(std::string_view pattern, std::string_view text);

}  // namespace clpersona::os
