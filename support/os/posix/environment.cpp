#include "support/os/environment.hpp"

#include <cstdlib>
#include <filesystem>

namespace clpersona::os {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void set_environment(const char* name, const char* value) { ::setenv(name, value, 1); }

void set_default_environment(const char* name, const char* value) { ::setenv(name, value, 0); }

void remove_environment(const char* name) { ::unsetenv(name); }

std::string cache_directory() {
  if (const std::string chosen = environment("CLPERSONA_CACHE_DIR"); !chosen.empty()) {
    return std::filesystem::absolute(chosen);
  }
  if (const std::string base = environment("XDG_CACHE_HOME"); base.starts_with('/')) {
    return base + "/clpersona";
  }
  const std::string home = environment("HOME");
  return home.empty() ? "" : home + "/.cache/clpersona";
}

}  // namespace clpersona::os
