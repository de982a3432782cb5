#pragma once

// Finds a shared LLVM library, and fills the function pointers of llvm.hpp from it.

#include <string>

namespace clpersona::mockicd::lower {

/// Loads CLPERSONA_LIBLLVM, or else the library that `clang` is linked with. Returns false if there
/// is neither, as for a script that wraps clang, or for a static build. Throws Error.
bool load_llvm_of_program(const std::string& clang);

/// Loads the LLVM that was installed with clang's headers, or else a newer one, which can read the
/// same bitcode. `header_directory` may be empty. Throws Error.
void load_llvm_near(const std::string& header_directory, const std::string& clang);

}  // namespace clpersona::mockicd::lower
