#pragma once

// After an edit, the answers that depend on it are changed too, and marked as inferred.

#include "persona/edit/answer_editor.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// What the user stated of one platform and its devices. That stays as it is.
struct GivenAnswers {
  QueryIds platform;
  std::map<std::size_t, QueryIds> devices;
};

/// `unwanted` names extensions and OpenCL C features to take away.
void keep_in_step(const Platform& before, Platform& platform, GivenAnswers given,
                  const std::set<std::string>& unwanted = {});

}  // namespace clpersona::persona
