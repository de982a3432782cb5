#pragma once

// After an edit, the answers that depend on it are changed too, and marked as inferred.

#include "persona/model/explicit_answers.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// `before` is the platform before the edit. `unwanted` names extensions and OpenCL C features to
/// remove.
void update_related_answers(const Platform& before, Platform& platform,
                            ExplicitAnswers explicit_answers,
                            const std::set<std::string>& unwanted = {});

}  // namespace clpersona::persona
