#pragma once

#include "mockicd/lower/code/module_writer.hpp"

namespace clpersona::mockicd::lower {

/// Adds a function that has a body to the module, and its code::Kernel if it is a kernel.
void lower_function(ModuleWriter& module, llvm::Value function);

}  // namespace clpersona::mockicd::lower
