#pragma once

// Known defects that strike in calls, and what they leave behind in a context. Those of compilers
// are in program/build_defects.hpp.

#include "mockicd/core/conduct.hpp"
#include "mockicd/core/context.hpp"
#include "mockicd/core/hooks.hpp"

namespace clpersona::mockicd {

using NamedDefect = persona::Defects::value_type;

/// The first of the device's defects that is on and passes the test. A strict run has none.
template <class Test>
const NamedDefect* find_defect(const Device& device, persona::Defect::Trigger trigger,
                               const Test& test) {
  if (device.strict) return nullptr;
  for (const NamedDefect& named : device.profile.defects) {
    if (named.second.is_enabled && named.second.trigger == trigger && test(named.second)) {
      report_consulted_defect(named.first);
      return &named;
    }
  }
  return nullptr;
}

/// The table of known defects comes from reports. A profile's own defect is no guess.
Guesses defect_guess(const NamedDefect& named);

/// The error that the defect causes. Its notice is added to the reason.
Rejection defect_rejection(const NamedDefect& named, cl_int code, const std::string& reason);

/// The defect that the current call is exposed to, if any.
const NamedDefect* defect_of_call(const Device& device);

/// For a call whose arguments are valid. Throws a Rejection, defers an error, or returns.
void apply_call_defects(RuleContext rules);

/// Fails the current call as the defect's outcome says, with `usual` if that has no error code.
/// It returns only where the driver carries on, and gives wrong results.
void fail_by_defect(const NamedDefect& named, const std::string& reason, cl_int usual,
                    std::string_view subject = {});

/// From now on, the functions that the defect lists fail in this context.
void lose_context(Context& context, const NamedDefect& named);

/// For a call that uses a context in which a defect has left something behind.
void apply_aftermath(Context& context, const char* function);

}  // namespace clpersona::mockicd
