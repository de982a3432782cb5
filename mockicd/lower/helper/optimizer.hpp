#pragma once

// Finds out what a driver's optimiser would leave of a program. The engine runs none of this.

#include "mockicd/compiler/module.hpp"
#include "mockicd/lower/llvm.hpp"

namespace clpersona::mockicd::lower {

/// A copy in which only kernels are visible, so that an optimiser drops the unused functions.
llvm::Module with_only_kernels_exported(llvm::Module module);

/// The symbols that are left after optimising a copy of `module`, which has those in `before`.
/// Only with `is_thorough` does every version of LLVM turn recursion into loops. Throws Error.
std::vector<compiler::Symbol> optimized_symbols(llvm::Module module,
                                                const std::vector<compiler::Symbol>& before,
                                                bool is_thorough);

}  // namespace clpersona::mockicd::lower
