#pragma once

// After an edit, the answers that depend on it are changed too, and marked as inferred.

#include "persona/model/explicit_answers.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Extensions and OpenCL C features to remove from a platform.
struct UnwantedNames {
  std::set<std::string> of_all;
  std::map<std::size_t, std::set<std::string>> of_device;  ///< by index within the platform
};

/// `before` is the platform before the edit.
void update_related_answers(const Platform& before, Platform& platform,
                            ExplicitAnswers explicit_answers, UnwantedNames unwanted = {});

}  // namespace clpersona::persona
