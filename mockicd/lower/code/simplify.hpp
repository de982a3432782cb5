#pragma once

#include "mockicd/lower/llvm.hpp"

namespace clpersona::mockicd::lower {

/// Moves variables into registers and inlines small functions. Code whose behaviour is undefined
/// stays, as far as possible, so that the engine can tell of it. Throws Error.
void simplify(llvm::Module module);

}  // namespace clpersona::mockicd::lower
