#pragma once

#include <string_view>

namespace clpersona::mockicd::compiler {

/// "sin" for "_Z3sinf". A symbol that is not a mangled plain name stays as it is.
std::string_view unmangled_name(std::string_view symbol);

/// Whether drivers define this symbol, so that a program need not.
bool is_builtin_symbol(std::string_view symbol);

}  // namespace clpersona::mockicd::compiler
