#pragma once

#include "mockicd/executor/launch.hpp"

namespace clpersona::mockicd::executor {

/// Runs the launch to its end on the driver of CLPERSONA_EXECUTE, with the lock released.
void run_on_driver(const Launch& launch, std::span<const Operand> operands, ProgramState& state);

}  // namespace clpersona::mockicd::executor
