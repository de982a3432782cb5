#pragma once

// Assignments to a device's conduct, compiler facts and defects. Each throws Error for a bad value.

#include "persona/edit/assignment.hpp"

namespace clpersona::persona {

void assign_conduct(const Assignment& assignment, Device& device);

/// The name must be that of a compiler fact.
void assign_compiler_fact(const Assignment& assignment, Device& device);

/// `known` defines the defects that a device can be given by name.
void assign_defect(const Assignment& assignment, Profile& profile, const Defects& known);

}  // namespace clpersona::persona
