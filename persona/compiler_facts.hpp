#pragma once

#include "persona/profile.hpp"

namespace clpersona::persona {

/// Throws Error unless the "compiler" section can hold this.
void check_compiler_fact(std::string_view name, const Fact::Value& value);

}  // namespace clpersona::persona
