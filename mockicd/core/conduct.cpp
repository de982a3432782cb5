#include "mockicd/core/conduct.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"
#include "mockicd/core/consulted.hpp"
#include "mockicd/core/defects.hpp"
#include "persona/spec/symbols.hpp"

namespace clpersona::mockicd {
namespace {

/// In these situations, a program only asks for something that a driver may not know.
constexpr Rule unanswered_query_rules[] = {
    Rule::object_query_unknown,         Rule::queue_size_query_on_host,
    Rule::kernel_global_size_query,     Rule::argument_info_without_option,
    Rule::sub_group_query_unsupported,  Rule::program_kernels_query_unbuilt,
    Rule::profiling_not_enabled,        Rule::profiling_incomplete,
    Rule::profiling_user_event,         Rule::timer_unsupported,
    Rule::program_binary_query_unbuilt, Rule::program_constructors_query_unbuilt};

/// How this driver departs from the specification, as the last part of a finding.
std::string deviation(const Outcome& outcome, cl_int specified, const std::string& persona) {
  if (outcome.kind == Outcome::Kind::crashes || outcome.kind == Outcome::Kind::hangs) {
    return format("; the driver of {} {} here", persona, persona::outcome_text(outcome));
  }
  if (outcome.kind == Outcome::Kind::wrong_data) {
    return format("; the driver of {} moves the wrong bytes here", persona);
  }
  if (outcome.kind == Outcome::Kind::accepted) {
    return format("; {} tolerates this, other drivers return {}", persona,
                  persona::error_name(specified));
  }
  if (specified == CL_SUCCESS) {
    return format("; {} refuses this, though the specification allows it", persona);
  }
  return {};
}

}  // namespace

Outcome outcome_of(Rule rule, const Device& device, Details details) {
  note_consulted(rule);
  const persona::Situation call = Call::situation(details);
  const Outcome* known = device.strict ? nullptr : device.conduct().outcome(rule, call);
  if (known != nullptr && known != device.conduct().outcome(rule, {{}, details})) return *known;
  return persona::as_returned_by(
      call.function, known != nullptr ? *known : Outcome::of(persona::rule_info(rule).specified));
}

bool applies(Rule rule, const Device& device, Details details) {
  note_consulted(rule);
  return !persona::needs_observation(rule) || device.strict ||
         device.conduct().outcome(rule, Call::situation(details)) != nullptr;
}

std::string citation(Rule rule, const Device& device, Details details, const Outcome& outcome) {
  const auto& facts = device.profile.conduct.entries;
  const std::string_view name = persona::rule_info(rule).name;
  for (auto fact = facts.lower_bound(name);
       !device.strict && fact != facts.end() && fact->first.starts_with(name); ++fact) {
    if (fact->second.inferred.find("://") == std::string::npos) continue;
    const persona::NarrowedName narrowed = persona::parse_narrowed_name(fact->first);
    if (narrowed.name != name || !narrowed.situation.covers(Call::situation(details))) continue;
    const Outcome cited = persona::parse_outcome(std::get<std::string>(fact->second.value));
    if (cited.kind == outcome.kind && cited.code == outcome.code)
      return format(" ({})", fact->second.inferred);
  }
  return {};
}

void apply_outcome(const Outcome& outcome, Rule rule, RuleContext rules, fmt::string_view pattern,
                   fmt::format_args arguments) {
  const cl_int specified = persona::rule_info(rule).specified;
  Call& call = Call::current();
  const persona::Situation situation = Call::situation(rules.details);
  if (outcome.kind == Outcome::Kind::accepted) {
    call.ranking.note_accepted(rules.device, rule, situation);
    if (specified == CL_SUCCESS) return;
  }
  const bool refuses_valid_call = outcome.kind == Outcome::Kind::refused && specified == CL_SUCCESS;
  Rejection rejection{std::string(persona::rule_info(rule).name),
                      outcome.kind == Outcome::Kind::rejected ? outcome.code
                      : refuses_valid_call                    ? CL_INVALID_VALUE
                                                              : specified,
                      format_arguments(pattern, arguments) +
                          deviation(outcome, specified, rules.device.persona_name()) +
                          citation(rule, rules.device, rules.details, outcome),
                      FindingKind::rejected, std::string(rules.subject)};
  if (outcome.kind != Outcome::Kind::accepted) {
    rejection.guesses =
        rules.guesses != nullptr ? *rules.guesses : rule_guesses(rules.device, rule, rules.details);
  }
  if (outcome.kind == Outcome::Kind::accepted) {
    if (!call.ranking.holds_rejection())
      call.add_finding(FindingKind::tolerated, rejection.cause, rejection.message, rules.subject);
  } else if (rejection.code == CL_SUCCESS) {
    if (!call.ranking.holds_rejection())
      call.report_beside_success(rejection.cause, rejection.message, rules.subject);
  } else if (outcome.stage == Outcome::Stage::call) {
    if (outcome.kind == Outcome::Kind::rejected &&
        std::ranges::count(unanswered_query_rules, rule) != 0) {
      rejection.kind = FindingKind::unanswered;
    }
    if (!call.ranking.hold(rules.device, rule, situation, outcome, rejection))
      throw Rejection(std::move(rejection));
  } else {
    rejection.message = format("{} (in {})", rejection.message, call.function());
    defer_error(rules.deferred, {std::move(rejection), outcome.stage});
  }
}

void begin_checks() { Call::current().ranking.open(); }

bool end_checks(RuleContext rules, Rule valid) {
  if (!Call::current().ranking.close()) return false;
  note_consulted(valid);
  const Outcome* known = rules.device.conduct().outcome(valid, Call::situation(rules.details));
  if (known != nullptr && *known != Outcome()) apply_rule(valid, rules, "the arguments are valid");
  if (!rules.device.profile.defects.empty()) apply_call_defects(rules);
  return true;
}

void require_version(RuleContext rules, int since) {
  if (rules.device.api_version >= since) return;
  apply_rule(since == 110 ? Rule::function_of_1_1_unsupported : Rule::function_of_1_2_unsupported,
             rules, "this function needs OpenCL {}.{}, and the platform is older", since / 100,
             since / 10 % 10);
}

}  // namespace clpersona::mockicd
