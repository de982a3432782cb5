#pragma once

#include "recorder/import/report.hpp"

namespace clpersona::recorder {

/// The report's platforms with every answer that their versions require. What the report lacks is
/// marked with the rule that gave it.
std::vector<persona::Platform> filled_platforms(const Report& report);

}  // namespace clpersona::recorder
