#include "persona/conduct/conduct.hpp"

#include <algorithm>
#include <unordered_map>

#include "persona/conduct/kernel_facts.hpp"
#include "persona/spec/symbols.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr RuleInfo rule_table[] = {
#define RULE(name, code, situation) {Rule::name, #name, code},
#include "persona/conduct/tables/rules.def"
#undef RULE
};

constexpr Rule rules_without_work[] = {Rule::read_zero_size,     Rule::write_zero_size,
                                       Rule::copy_zero_size,     Rule::fill_zero_size,
                                       Rule::map_zero_size,      Rule::rect_zero_region,
                                       Rule::image_zero_region,  Rule::image_zero_region_width,
                                       Rule::svm_copy_zero_size, Rule::svm_fill_zero_size,
                                       Rule::svm_map_zero_size,  Rule::launch_null_size,
                                       Rule::launch_zero_size,   Rule::launch_no_work_unsupported,
                                       Rule::launch_zero_group};

constexpr TraitInfo trait_table[] = {
#define TRAIT(name, default_value, meaning) {Trait::name, #name, default_value},
#include "persona/conduct/tables/traits.def"
#undef TRAIT
};

constexpr MeasureInfo measure_table[] = {
#define MEASURE(name, default_value, meaning) {Measure::name, #name, default_value},
#include "persona/conduct/tables/measures.def"
#undef MEASURE
};

constexpr std::array<std::string_view, 6> outcome_names{"accepted", "",      "refused",
                                                        "crashes",  "hangs", "wrong_data"};
constexpr std::array<std::string_view, 5> stage_suffixes{"", " at first use", " at build",
                                                         " at enqueue", " at completion"};

}  // namespace

std::span<const RuleInfo> all_rules() { return rule_table; }
const RuleInfo& rule_info(Rule rule) { return rule_table[static_cast<std::size_t>(rule)]; }
std::span<const TraitInfo> all_traits() { return trait_table; }

std::span<const MeasureInfo> all_measures() { return measure_table; }

const RuleInfo* find_rule(std::string_view name) {
  // Every start-up looks up a thousand names. It is never destroyed, since threads outlive exit().
  static const auto* const by_name = [] {
    auto* rules =
        new std::unordered_map<std::string_view, const RuleInfo*>(2 * std::size(rule_table));
    for (const RuleInfo& rule : rule_table) rules->emplace(rule.name, &rule);
    return rules;
  }();
  const auto found = by_name->find(name);
  return found != by_name->end() ? found->second : nullptr;
}

const TraitInfo* find_trait(std::string_view name) {
  const auto* found = std::ranges::find(trait_table, name, &TraitInfo::name);
  return found != std::end(trait_table) ? found : nullptr;
}

const MeasureInfo* find_measure(std::string_view name) {
  const auto* found = std::ranges::find(measure_table, name, &MeasureInfo::name);
  return found != std::end(measure_table) ? found : nullptr;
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
  const std::size_t code_end = std::min({text.find(' '), text.find('\t'), text.size()});
  if (code_end == text.size()) return Outcome::of(parse_error_code(text));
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

Outcome as_returned_by(std::string_view function, Outcome outcome) {
  if (outcome.code == CL_INVALID_IMAGE_DESCRIPTOR &&
      (function == "clCreateImage2D" || function == "clCreateImage3D")) {
    outcome.code = CL_INVALID_IMAGE_SIZE;
  }
  return outcome;
}

bool leaves_no_work(Rule rule) { return std::ranges::count(rules_without_work, rule) != 0; }

CheckOrder parse_check_order(std::string_view text) {
  CheckOrder order;
  for (const std::string& word : split(text)) {
    const auto [name, situation] = parse_narrowed_name(word);
    const RuleInfo* rule = find_rule(name);
    if (rule == nullptr) rule = find_rule(lower_case(name));
    if (rule == nullptr || !situation.function.empty())
      fail("\"{}\" is not a rule, with or without details{}", printable(word),
           suggestion(name, conduct_names()));
    if (order.size() == std::size(rule_table)) fail("exceeds the limit of {} checks", order.size());
    order.push_back({rule->rule, situation.details});
  }
  return order;
}

void remove_narrowed_facts(Facts& facts, std::string_view name) {
  const std::string start = std::string(name) + '@';
  auto entry = facts.entries.lower_bound(start);
  while (entry != facts.entries.end() && entry->first.starts_with(start))
    entry = facts.entries.erase(entry);
}

std::vector<std::string> conduct_names() {
  std::vector<std::string> names;
  for (const RuleInfo& rule : rule_table) names.emplace_back(rule.name);
  for (const TraitInfo& trait : trait_table) names.emplace_back(trait.name);
  for (const MeasureInfo& measure : measure_table) names.emplace_back(measure.name);
  names.emplace_back(check_order_name);
  for (const KernelFactInfo& fact : all_kernel_facts()) names.emplace_back(fact.name);
  return names;
}

void check_conduct_fact(std::string_view narrowed_name, const Fact::Value& value) {
  const auto [name, situation] = parse_narrowed_name(narrowed_name);
  if (find_rule(name) != nullptr) {
    if (!std::holds_alternative<std::string>(value)) fail("expected an outcome, as a string");
    parse_outcome(std::get<std::string>(value));
    return;
  }
  if (find_trait(name) != nullptr) {
    if (!std::holds_alternative<bool>(value)) fail("expected true or false");
    return;
  }
  if (find_measure(name) != nullptr) {
    const auto* number = std::get_if<std::int64_t>(&value);
    if (number == nullptr || *number < 0 || *number > max_measure)
      fail("expected a number from 0 to {}", max_measure);
    return;
  }
  if (name == check_order_name) {
    if (situation.function.empty() || situation.details != Details())
      fail("{0} needs a function and nothing else, as in {0}@clCreateBuffer", name);
    if (!std::holds_alternative<std::string>(value)) fail("expected names of rules, as a string");
    parse_check_order(std::get<std::string>(value));
    return;
  }
  if (const KernelFactInfo* fact = find_kernel_fact(name)) {
    if (name != narrowed_name) fail("the kernel fact {} cannot be narrowed", name);
    return check_kernel_fact(*fact, value);
  }
  fail("unknown rule or trait \"{}\"{}", name, suggestion(name, conduct_names()));
}

const std::pair<const std::string, Fact>* narrowest_fact(const Facts& conduct,
                                                         std::string_view name,
                                                         const Situation& situation) {
  const std::pair<const std::string, Fact>* best = nullptr;
  int best_narrowness = -1;
  for (auto fact = conduct.entries.lower_bound(name);
       fact != conduct.entries.end() && fact->first.starts_with(name); ++fact) {
    const NarrowedName own = parse_narrowed_name(fact->first);
    if (own.name != name || !own.situation.covers(situation) ||
        own.situation.narrowness() <= best_narrowness)
      continue;
    best = &*fact;
    best_narrowness = own.situation.narrowness();
  }
  return best;
}

}  // namespace clpersona::persona
