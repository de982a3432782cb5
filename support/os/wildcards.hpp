#pragma once

#include <string>

namespace clpersona::os {

/// Matches as a POSIX shell does, with *, ?, [...] and backslash escapes. Letter case matters.
bool matches_wildcards(const std::string& pattern, const std::string& text);

}  // namespace clpersona::os
