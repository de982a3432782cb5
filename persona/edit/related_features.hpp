#pragma once

// Extensions and OpenCL C features, and all the answers that speak of them.

#include "persona/edit/answer_editor.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Its extensions and OpenCL C features.
std::set<std::string> offered_names(Scope scope, const Answers& info);

/// Whether the tables know this extension or feature.
bool is_known_feature(std::string_view name);

/// Follows the changes to the lists and to the answers that turn a feature on or off, and takes
/// away `unwanted`. Gives every name that has gone.
std::set<std::string> follow_features(AnswerEditor& editor, const std::set<std::string>& unwanted);

/// Takes away the core queries that are newer than `version`, and those of extensions that are
/// among `gone`, unless something else provides them.
void withdraw_queries(AnswerEditor& editor, int version, const std::set<std::string>& gone);

}  // namespace clpersona::persona
