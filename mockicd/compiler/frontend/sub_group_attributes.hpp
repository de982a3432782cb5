#pragma once

// The attributes with which a kernel requires a sub-group size. clang has Intel's on every target,
// and lacks Qualcomm's.

#include "mockicd/compiler/module.hpp"
#include "mockicd/compiler/target.hpp"

namespace clpersona::mockicd::compiler {

/// Lines for the prelude, which turn Qualcomm's attribute into Intel's if the device has it.
std::string sub_group_attribute_macros(const Target& target);

/// A string that differs between two targets if apply_sub_group_attribute() may.
std::string sub_group_attribute_rules(const Target& target);

/// Makes a signature that clang compiled from source into the device's. Throws Failure if the
/// kernel requires a size that the device lacks.
void apply_sub_group_attribute(const Target& target, KernelSignature& kernel);

}  // namespace clpersona::mockicd::compiler
