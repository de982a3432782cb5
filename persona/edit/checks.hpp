#pragma once

// Contradictions in a profile, and answers under the specification's minimum.

#include <functional>

#include "persona/model/profile.hpp"

namespace clpersona::persona {

struct Problem {
  std::string place;  ///< "platform 0, device 1"
  std::string text;
  /// It comes from a value that somebody wrote. Otherwise it is an oddity of a real driver.
  bool is_fault = false;
};

using LoadProfile = std::function<Profile(const std::string& name)>;

/// `load` gives the shared files that hold the image formats which the specification requires.
std::vector<Problem> check_profile(const Profile& profile, const LoadProfile& load);

}  // namespace clpersona::persona
