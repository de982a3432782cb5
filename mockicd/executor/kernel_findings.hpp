#pragma once

#include <span>

#include "mockicd/engine/core/launch.hpp"
#include "mockicd/executor/launch.hpp"

namespace clpersona::mockicd::executor {

/// Reports what a kernel did that is undefined. In a strict run, an access out of bounds then fails
/// the launch.
void report_kernel_findings(const Launch& launch, std::span<const engine::Finding> findings);

}  // namespace clpersona::mockicd::executor
