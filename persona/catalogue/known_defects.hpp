#pragma once

// The table in profiles/shared/defects.json. Its defects are matched to devices whenever a profile
// is loaded, so a recording gets them although it holds only what was observed.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// Every defect of the table, whichever devices have it.
Defects known_defects();

/// Gives each device the known defects of its driver, except those that the profile defines itself.
/// Throws Error if the profile turns off a defect that is defined nowhere.
void add_known_defects(Profile& profile);

}  // namespace clpersona::persona
