#pragma once

#include "mockicd/compiler/module.hpp"
#include "mockicd/lower/llvm.hpp"

namespace clpersona::mockicd::lower {

/// The functions and variables of a module, with the ones that each of them uses.
std::vector<compiler::Symbol> read_symbols(llvm::Module module);

}  // namespace clpersona::mockicd::lower
