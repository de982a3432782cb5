#pragma once

// Where drivers differ, a call meets a rule, and the persona's recorded conduct decides.

#include "mockicd/core/device.hpp"
#include "mockicd/core/rejection.hpp"

namespace clpersona::mockicd {

using persona::Outcome;
using persona::Rule;
using persona::Trait;

/// The driver's, where it is known and the run is not strict; else the specification's.
Outcome outcome_of(Rule rule, const Device& device);

/// Acts out an outcome: throws, sets Call::delayed, or returns, with a finding if one is due.
void apply_outcome(const Outcome& outcome, Rule rule, const Device& device,
                   fmt::string_view pattern, fmt::format_args arguments);

/// The call is in this rule's situation, which the message describes. It returns only if the
/// driver goes on, so the caller must then do something safe.
template <class... Arguments>
void apply_rule(Rule rule, const Device& device, fmt::format_string<const Arguments&...> pattern,
                const Arguments&... arguments) {
  apply_outcome(outcome_of(rule, device), rule, device, pattern,
                fmt::make_format_args(arguments...));
}

/// For a function of OpenCL 1.1 or 1.2, which an older platform lacks.
void require_version(const Device& device, int since);

}  // namespace clpersona::mockicd
