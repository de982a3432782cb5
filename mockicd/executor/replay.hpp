#pragma once

#include "mockicd/executor/launch.hpp"

namespace clpersona::mockicd::executor {

/// Writes what the card wrote in this very launch. For one that was not recorded it gives false if
/// `may_decline`, or if the device has no results, and otherwise rejects, saying what differs.
bool replay_results(const Launch& launch, std::span<const Operand> operands, ProgramState& state,
                    bool may_decline);

/// Launches that gave other results each time start again with their first.
void rewind_results();

}  // namespace clpersona::mockicd::executor
