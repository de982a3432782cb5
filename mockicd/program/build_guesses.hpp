#pragma once

// Finds the facts that nobody observed and that fail a build, by compiling again without them.

#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/unit.hpp"
#include "mockicd/core/guesses.hpp"

namespace clpersona::mockicd {

/// The fewest guesses that must change for the input to compile. None if it fails anyway. It
/// releases the lock while clang runs, which it does only if some guess may matter.
Guesses guesses_behind(const compiler::Failure& failure, const Device& device,
                       const compiler::UnitInput& input);

/// The same for the options of a link, or of a build from a binary.
Guesses option_guesses(const Device& device, std::string_view options);

}  // namespace clpersona::mockicd
