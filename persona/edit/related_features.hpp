#pragma once

// Extensions and OpenCL C features, and all the answers that report them.

#include "persona/edit/answer_editor.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// The extensions and OpenCL C features that the answers list.
std::set<std::string> offered_names(Scope scope, const Answers& info);

/// Whether the tables know this extension or feature.
bool is_known_feature(std::string_view name);

/// Propagates changes to the extension lists and to the answers that enable or disable a feature,
/// and removes `unwanted`. Returns every name that was removed.
std::set<std::string> update_features(AnswerEditor& editor, const std::set<std::string>& unwanted);

/// Removes the core queries that are newer than `version`, and those of extensions that are
/// among `removed`, unless something else provides them.
void remove_queries(AnswerEditor& editor, int version, const std::set<std::string>& removed);

}  // namespace clpersona::persona
