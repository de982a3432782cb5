#pragma once

// clang reads a whole vector to use one component, and writes it all back to change one. The other
// components may be unwritten, out of bounds or another work-item's, so the engine leaves them be.

#include "mockicd/lower/code/ir.hpp"

namespace clpersona::mockicd::lower {

/// A bit for each component of a vector.
using Components = std::uint32_t;

/// Also stands for the whole of a value that is not a vector.
inline constexpr Components all_components = UINT32_MAX;

Components loaded_components(llvm::Value load);
Components stored_components(llvm::Value store);

}  // namespace clpersona::mockicd::lower
