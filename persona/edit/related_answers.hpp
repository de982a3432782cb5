#pragma once

// After an edit, the answers that depend on it are changed too, and marked as inferred.

#include "persona/model/explicit_answers.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// `unwanted` names extensions and OpenCL C features to take away.
void keep_in_step(const Platform& before, Platform& platform, ExplicitAnswers given,
                  const std::set<std::string>& unwanted = {});

}  // namespace clpersona::persona
