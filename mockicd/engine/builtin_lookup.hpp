#pragma once

#include "mockicd/engine/core/value.hpp"

namespace clpersona::mockicd::engine {

/// The row for a name; else for the name without its last digits; else for its longest prefix.
/// Null if there is none.
Expand find_builtin(std::string_view name);

}  // namespace clpersona::mockicd::engine
