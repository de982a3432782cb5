#pragma once

// Contradictions in a profile, and answers below the specification's minimum.

#include <functional>

#include "persona/model/profile.hpp"

namespace clpersona::persona {

struct Problem {
  std::string place;  ///< "platform 0, device 1"
  std::string text;
  /// True if it involves a hand-written value. Otherwise it is a quirk of a real driver.
  bool is_error = false;
};

using LoadProfile = std::function<Profile(const std::string& name)>;

/// `load` is called for the shared files that list the image formats which the specification
/// requires.
std::vector<Problem> check_profile(const Profile& profile, const LoadProfile& load);

}  // namespace clpersona::persona
