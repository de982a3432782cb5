#pragma once

// What a profile says of one kernel, by its name, or of every kernel, as "*".

#include "persona/model/conduct.hpp"

namespace clpersona::persona {

/// A work-group query's answer; nullptr where the profile is silent.
const Answer* kernel_answer(const Device& device, std::string_view kernel, cl_uint id);

/// The kernel's own outcome for this rule, or else the device's.
std::optional<Outcome> kernel_outcome(const Device& device, std::string_view kernel, Rule rule);

}  // namespace clpersona::persona
