#include "support/os/wildcards.hpp"

#include <fnmatch.h>

namespace clpersona::os {

bool matches_wildcards(const std::string& pattern, const std::string& text) {
  return ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

}  // namespace clpersona::os
