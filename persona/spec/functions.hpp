#pragma once

#include <span>
#include <string_view>

namespace clpersona::persona {

/// A row of tables/functions.def.
struct Function {
  std::string_view name;       ///< NUL-terminated
  int since;                   ///< 120 for OpenCL 1.2; 0 for an extension's function
  std::string_view extension;  ///< empty for a core function
};

std::span<const Function> all_functions();
const Function* find_function(std::string_view name);

}  // namespace clpersona::persona
