#include "support/os/wildcards.hpp"

#include <fnmatch.h>

#include "support/text.hpp"

namespace clpersona::os {

bool matches_wildcards(std::string_view pattern, std::string_view text) {
  return ::fnmatch(lower_case(pattern).c_str(), lower_case(text).c_str(), 0) == 0;
}

}  // namespace clpersona::os
