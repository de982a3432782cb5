#pragma once

#include "mockicd/engine/launch_plan.hpp"

namespace clpersona::mockicd::engine {

/// Runs every work-group of a launch. It starts on this thread, and adds others if the launch is
/// long. `files` are the names that source locations refer to.
Outcome run_work_groups(const LaunchPlan& plan, const std::vector<std::string>& files);

}  // namespace clpersona::mockicd::engine
