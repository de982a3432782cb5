#pragma once

// Contradictions in a profile, and answers under the specification's minimum.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

struct Problem {
  std::string place;  ///< "platform 0, device 1"
  std::string text;
  /// It comes from a value that somebody wrote. Otherwise it is an oddity of a real driver.
  bool is_fault = false;
};

std::vector<Problem> check_profile(const Profile& profile);

}  // namespace clpersona::persona
