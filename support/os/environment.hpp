#pragma once

#include <string>

namespace clpersona::os {

/// The value of an environment variable; empty if it is not set.
std::string environment(const char* name);

void set_environment(const char* name, const char* value);

/// Sets a variable unless it is already set.
void set_default_environment(const char* name, const char* value);

void remove_environment(const char* name);

/// $CLPERSONA_CACHE_DIR, or else clpersona/ in the user's cache folder. It may not exist yet.
/// Empty if the user has no home folder.
std::string cache_directory();

}  // namespace clpersona::os
