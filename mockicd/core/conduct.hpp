#pragma once

// Where drivers differ, a call applies a rule, and the persona's conduct decides what happens.

#include "mockicd/core/base/rejection.hpp"
#include "mockicd/core/device.hpp"
#include "mockicd/core/guesses.hpp"

namespace clpersona::mockicd {

using persona::Detail;
using persona::Details;
using persona::details_if;
using persona::Measure;
using persona::Outcome;
using persona::Rule;
using persona::Trait;

/// Whose conduct applies, and where an error goes that the driver returns only later.
struct RuleContext {
  /// For a call that creates no command or memory object. A deferred error becomes a finding.
  RuleContext(const Device& conduct_of) : device(conduct_of) {}
  RuleContext(const Device& conduct_of, DeferredErrorSlot* slot)
      : device(conduct_of), deferred(slot) {}

  RuleContext with(Details more) const {
    RuleContext narrower = *this;
    narrower.details |= more;
    return narrower;
  }

  RuleContext about(std::string_view name) const {
    RuleContext named = *this;
    named.subject = name;
    return named;
  }

  /// The guesses must live until the rule has been applied.
  RuleContext resting_on(const Guesses& those) const {
    RuleContext doubtful = *this;
    doubtful.guesses = &those;
    return doubtful;
  }

  const Device& device;
  DeferredErrorSlot* deferred = nullptr;
  /// What a profile may narrow a rule's outcome to.
  Details details;
  /// See Rejection::subject.
  std::string_view subject;
  /// Those that put the call into the rule's situation. Null leaves them to rule_guesses().
  const Guesses* guesses = nullptr;
};

/// The driver's outcome if it is known and the run is not strict, or else the specification's.
Outcome outcome_of(Rule rule, const Device& device, Details details = {});

/// False for a rule that needs an observation and has none, unless the run is strict.
bool applies(Rule rule, const Device& device, Details details);

/// For the end of a finding: the fact's mark in brackets, if that cites a published source.
std::string citation(Rule rule, const Device& device, Details details, const Outcome& outcome);

/// Throws a Rejection, defers an error, or returns, and reports the finding that goes with it.
void apply_outcome(const Outcome& outcome, Rule rule, RuleContext rules, fmt::string_view pattern,
                   fmt::format_args arguments);

/// The call is in the rule's situation, which the message describes. This returns only if the
/// driver carries on, and the caller must then do something safe.
template <class... Arguments>
void apply_rule(Rule rule, RuleContext rules, fmt::format_string<const Arguments&...> pattern,
                const Arguments&... arguments) {
  if (!applies(rule, rules.device, rules.details)) return;
  apply_outcome(outcome_of(rule, rules.device, rules.details), rule, rules, pattern,
                fmt::make_format_args(arguments...));
}

/// Between these two, the driver's order of checks decides which fault the call reports: see
/// CheckRanking. end_checks() also applies `valid`, and returns whether the call may do its work.
void begin_checks();
bool end_checks(RuleContext rules, Rule valid = Rule::valid_call);

/// For a function of OpenCL 1.1 or 1.2, which an older platform lacks.
void require_version(RuleContext rules, int since);

}  // namespace clpersona::mockicd
