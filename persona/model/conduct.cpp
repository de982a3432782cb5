#include "persona/model/conduct.hpp"

#include <algorithm>

#include "persona/model/kernel_facts.hpp"
#include "persona/spec/symbols.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr RuleInfo rule_table[] = {
#define RULE(name, code, situation) {Rule::name, #name, code},
#include "persona/model/tables/rules.def"
#undef RULE
};

constexpr TraitInfo trait_table[] = {
#define TRAIT(name, default_value, meaning) {Trait::name, #name, default_value},
#include "persona/model/tables/traits.def"
#undef TRAIT
};

constexpr std::array<std::string_view, 5> outcome_names{"accepted", "", "refused", "crashes",
                                                        "hangs"};
constexpr std::array<std::string_view, 5> stage_suffixes{"", " at first use", " at build",
                                                         " at enqueue", " at completion"};

}  // namespace

std::span<const RuleInfo> all_rules() { return rule_table; }
const RuleInfo& rule_info(Rule rule) { return rule_table[static_cast<std::size_t>(rule)]; }
std::span<const TraitInfo> all_traits() { return trait_table; }

const RuleInfo* find_rule(std::string_view name) {
  const auto* found = std::ranges::find(rule_table, name, &RuleInfo::name);
  return found != std::end(rule_table) ? found : nullptr;
}

Outcome Outcome::of(cl_int code, Stage stage) {
  return code == CL_SUCCESS ? Outcome{} : Outcome{Kind::rejected, code, stage};
}

std::string outcome_text(const Outcome& outcome) {
  if (outcome.kind != Outcome::Kind::rejected) {
    return std::string(outcome_names.at(static_cast<std::size_t>(outcome.kind)));
  }
  return error_name(outcome.code)
      .append(stage_suffixes.at(static_cast<std::size_t>(outcome.stage)));
}

Outcome parse_outcome(std::string_view text) {
  text = trim(text);
  for (std::size_t kind = 0; kind < outcome_names.size(); ++kind) {
    if (!text.empty() && equal_ignoring_case(text, outcome_names.at(kind))) {
      return {static_cast<Outcome::Kind>(kind)};
    }
  }
  const std::size_t code_end = std::min(text.find_first_of(" \t"), text.size());
  std::string words;
  for (const std::string& word : split(text.substr(code_end))) words += ' ' + lower_case(word);
  const auto* stage = std::ranges::find(stage_suffixes, words);
  if (stage == stage_suffixes.end()) {
    fail(R"("{}" is not an outcome such as "accepted" or "CL_OUT_OF_RESOURCES at first use")",
         text);
  }
  return Outcome::of(parse_error_code(text.substr(0, code_end)),
                     static_cast<Outcome::Stage>(stage - stage_suffixes.begin()));
}

std::optional<Outcome> known_outcome(const Device& device, Rule rule) {
  const auto* text = device.conduct.find<std::string>(rule_info(rule).name);
  return text != nullptr ? std::optional(parse_outcome(*text)) : std::nullopt;
}

bool has_trait(const Device& device, Trait trait) {
  const TraitInfo& info = trait_table[static_cast<std::size_t>(trait)];
  const bool* known = device.conduct.find<bool>(info.name);
  return known != nullptr ? *known : info.default_value;
}

std::vector<std::string> conduct_names() {
  std::vector<std::string> names;
  for (const RuleInfo& rule : rule_table) names.emplace_back(rule.name);
  for (const TraitInfo& trait : trait_table) names.emplace_back(trait.name);
  for (const KernelFactInfo& fact : all_kernel_facts()) names.emplace_back(fact.name);
  return names;
}

void check_conduct_fact(std::string_view name, const Fact::Value& value) {
  if (find_rule(name) != nullptr) {
    if (!std::holds_alternative<std::string>(value)) fail("expected an outcome, as a string");
    parse_outcome(std::get<std::string>(value));
    return;
  }
  if (std::ranges::count(trait_table, name, &TraitInfo::name) != 0) {
    if (!std::holds_alternative<bool>(value)) fail("expected true or false");
    return;
  }
  if (const KernelFactInfo* fact = find_kernel_fact(name)) return check_kernel_fact(*fact, value);
  fail("unknown rule or trait \"{}\"{}", name, suggestion(name, conduct_names()));
}

}  // namespace clpersona::persona
