#pragma once

#include <string_view>
#include <vector>

#include "mockicd/engine/code/type.hpp"

namespace clpersona::mockicd::lower {

/// What a symbol says that LLVM's types do not: signs, and what pointers point to.
struct Demangled {
  std::string name;
  /// As many as could be read. Each pointer is generic, and a named type is Scalar::none.
  std::vector<engine::Type> parameters;
};

/// Reads the part of the Itanium C++ ABI's mangling that OpenCL's built-in functions need. Any
/// other symbol is its own name.
Demangled demangle(std::string_view symbol);

}  // namespace clpersona::mockicd::lower
