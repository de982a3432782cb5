#pragma once

#include "persona/model/compiler_facts.hpp"

namespace clpersona::persona {

/// Infers a fact that was never observed from the device's answers.
Fact::Value infer_compiler_fact(const Device& device, const CompilerFactInfo& info);

}  // namespace clpersona::persona
