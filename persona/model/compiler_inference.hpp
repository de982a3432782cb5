#pragma once

#include "persona/model/compiler_facts.hpp"

namespace clpersona::persona {

/// What the device's answers suggest for a fact that was never observed.
Fact::Value infer_compiler_fact(const Device& device, const CompilerFactInfo& info);

}  // namespace clpersona::persona
