#include "tools/explain/fact_differences.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "persona/catalogue/known_defects.hpp"
#include "persona/conduct/conduct.hpp"
#include "persona/conduct/kernel_facts.hpp"
#include "persona/json/defect_json.hpp"
#include "persona/model/language.hpp"
#include "support/text.hpp"

namespace clpersona::tools {
namespace {

using persona::CompilerFactInfo;
using persona::CompilerFacts;
using persona::Fact;
using Texts = std::vector<std::string>;

constexpr const char* not_in_profile = "the profile does not say";
constexpr const char* coherence = "host_pointer_coherent";

template <class Map>
std::set<std::string> keys_of_both(const Map& one, const Map& other) {
  std::set<std::string> keys;
  for (const Map* map : {&one, &other}) {
    for (const auto& entry : *map) keys.insert(entry.first);
  }
  return keys;
}

/// In the form that --set takes.
FactValue fact_value(const Fact& fact) {
  const auto value = std::visit([](const auto& held) { return OrderedJson(held); }, fact.value);
  return {value.is_string() ? value.get<std::string>() : json_line(value), fact.inferred};
}

/// What holds for the calls that the name describes, from the narrowest fact that covers them all.
FactValue conduct_in_effect(const persona::Device& device, const std::string& key) {
  const auto [name, situation] = persona::parse_narrowed_name(key);
  if (const auto* best = narrowest_fact(device.conduct, name, situation))
    return fact_value(best->second);
  std::string text = "default";
  if (const persona::RuleInfo* rule = persona::find_rule(name)) {
    if (!needs_observation(rule->rule)) text = outcome_text(persona::Outcome::of(rule->specified));
  } else if (name == coherence) {
    // The driver takes a device that shares the host's memory to work on it directly.
    text = device.info.number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0 ? "true" : "false";
  } else if (const persona::TraitInfo* trait = persona::find_trait(name)) {
    text = trait->default_value ? "true" : "false";
  } else if (const persona::MeasureInfo* measure = persona::find_measure(name)) {
    text = std::to_string(measure->default_value);
  } else if (const persona::KernelFactInfo* fact = persona::find_kernel_fact(name)) {
    text = kernel_fact(device,
                       static_cast<persona::KernelFact>(fact - persona::all_kernel_facts().data()));
  }
  return {text, not_in_profile};
}

void add_conduct(const persona::Device& good, const persona::Device& bad,
                 Differences& differences) {
  std::set<std::string> keys = keys_of_both(good.conduct.entries, bad.conduct.entries);
  for (const persona::KernelFactInfo& fact : persona::all_kernel_facts()) keys.emplace(fact.name);
  keys.emplace(coherence);
  // An edit of a general fact drops those that narrow it, so these are set again.
  std::set<std::string> replaced;
  for (const std::string& key : keys) {
    const std::string name = key.substr(0, key.find('@'));
    FactValue from = conduct_in_effect(good, key);
    FactValue to = conduct_in_effect(bad, key);
    if (replaced.contains(name) ? !bad.conduct.entries.contains(key) : from.text == to.text)
      continue;
    if (key == name) replaced.insert(name);
    Difference& difference = differences.emplace_back(
        plain_difference(Difference::Kind::conduct, key, std::move(from), std::move(to)));
    difference.reach = key == name ? 1 : 0;
  }
}

void add_defects(const persona::Device& good, const persona::Device& bad,
                 Differences& differences) {
  const auto find_enabled = [](const persona::Device& device, const std::string& name) {
    const auto found = device.defects.find(name);
    return found != device.defects.end() && found->second.is_enabled ? &found->second : nullptr;
  };
  const auto definition = [](const persona::Defect* defect) {
    return defect != nullptr ? json_line(defect_json(*defect)) : "off";
  };
  const auto description = [](const persona::Defect* defect) {
    return defect != nullptr ? format("on: {} ({})", defect->summary, defect->source) : "off";
  };
  const persona::Defects known = persona::known_defects();
  for (const std::string& name : keys_of_both(good.defects, bad.defects)) {
    const persona::Defect* from = find_enabled(good, name);
    const persona::Defect* to = find_enabled(bad, name);
    if (definition(from) == definition(to)) continue;
    Difference& difference = differences.emplace_back(
        plain_difference(Difference::Kind::defect, name, {description(from)}, {description(to)}));
    const auto row = known.find(name);
    const bool is_known =
        from == nullptr && row != known.end() && definition(&row->second) == definition(to);
    difference.assignments = {format("{}={}", name, is_known ? "on" : definition(to))};
  }
}

void add_kernel_overrides(const persona::Device& good, const persona::Device& bad,
                          Differences& differences) {
  const auto of_kernel = [](const persona::Device& device, const std::string& kernel) {
    std::map<std::string, FactValue> values;
    const auto found = device.kernels.find(kernel);
    if (found == device.kernels.end()) return values;
    for (const auto& [id, answer] : found->second.info) {
      const std::string text = answer_assignment(persona::Scope::work_group, id, answer);
      values[text.substr(0, text.find('='))] = {text.substr(text.find('=') + 1), answer.inferred};
    }
    for (const auto& [name, fact] : found->second.conduct.entries) values[name] = fact_value(fact);
    return values;
  };
  for (const std::string& kernel : keys_of_both(good.kernels, bad.kernels)) {
    auto from = of_kernel(good, kernel);
    auto to = of_kernel(bad, kernel);
    for (const std::string& name : keys_of_both(from, to)) {
      const FactValue& earlier = from.try_emplace(name, FactValue{"default"}).first->second;
      const FactValue& later = to.try_emplace(name, FactValue{"default"}).first->second;
      if (earlier.text == later.text) continue;
      Difference& difference = differences.emplace_back(plain_difference(
          Difference::Kind::compiler, format("{}:{}", kernel, name), earlier, later));
      difference.words = {name, kernel};
    }
  }
}

const Fact& fact_named(const CompilerFacts& facts, std::string_view name) {
  return facts.all().entries.find(name)->second;
}

bool is_same_fact(Fact::Value one, Fact::Value other) {
  for (Fact::Value* value : {&one, &other}) {
    if (auto* items = std::get_if<Texts>(value)) std::ranges::sort(*items);
  }
  return one == other;
}

/// The compiler facts that are the failing device's once the hand-edited answers are.
std::set<std::string_view> facts_of_hand_edits(const persona::Device& good,
                                               const persona::Device& bad) {
  const std::optional<persona::Device> device = with_hand_edits(good, bad);
  if (!device) return {};
  const CompilerFacts edited(*device);
  const CompilerFacts wanted(bad);
  std::set<std::string_view> names;
  for (const CompilerFactInfo& info : persona::all_compiler_facts()) {
    if (!bad.compiler.entries.contains(info.name) &&
        is_same_fact(fact_named(edited, info.name).value, fact_named(wanted, info.name).value))
      names.insert(info.name);
  }
  return names;
}

Difference whole_compiler_fact(Difference::Kind kind, const CompilerFactInfo& info,
                               const CompilerFacts& good, const CompilerFacts& bad) {
  const auto value = [&](const CompilerFacts& facts) {
    FactValue result = fact_value(fact_named(facts, info.name));
    if (info.kind >= CompilerFactInfo::Kind::languages &&
        info.kind != CompilerFactInfo::Kind::macros)
      result.text = join(facts.list(info.fact), ",");
    return result;
  };
  return plain_difference(kind, std::string(info.name), value(good), value(bad));
}

void add_list_items(const CompilerFactInfo& info, const CompilerFacts& good,
                    const CompilerFacts& bad, Differences& differences) {
  const auto sorted = [&](const CompilerFacts& facts) {
    return std::set(facts.list(info.fact).begin(), facts.list(info.fact).end());
  };
  Texts items;
  std::ranges::set_symmetric_difference(sorted(good), sorted(bad), std::back_inserter(items));
  for (const std::string& item : items) {
    const bool is_added = bad.lists(info.fact, item);
    const bool makes_up = is_added && info.fact == persona::CompilerFact::unadvertised;
    differences.push_back(
        item_difference(makes_up ? Difference::Kind::unadvertised : Difference::Kind::compiler,
                        std::string(info.name), item, is_added,
                        fact_named(good, info.name).inferred, fact_named(bad, info.name).inferred));
  }
}

/// The edits that give a macro the entries that these facts have for it, in every language.
Texts macro_assignments(const CompilerFacts& facts, std::string_view name) {
  Texts assignments{format("macros-={}", name)};
  for (const CompilerFactInfo& info : persona::all_compiler_facts()) {
    if (info.kind != CompilerFactInfo::Kind::macros) continue;
    for (const std::string& entry : facts.list(info.fact)) {
      if (persona::macro_name(entry) != name) continue;
      if (info.fact == persona::CompilerFact::macros) assignments.clear();
      assignments.push_back(format("{}+={}", info.name, entry));
    }
  }
  return assignments;
}

void add_macros(const persona::Device& good, const persona::Device& bad, Differences& differences) {
  const CompilerFacts good_facts(good);
  const CompilerFacts bad_facts(bad);
  std::vector<const persona::Language*> languages{nullptr};
  for (const persona::Language& language : persona::all_languages()) languages.push_back(&language);
  std::set<std::string> seen;
  for (const persona::Language* language : languages) {
    const persona::Macros from = predefined_macros(good, good_facts, language);
    const persona::Macros to = predefined_macros(bad, bad_facts, language);
    for (const std::string& name : keys_of_both(from, to)) {
      const auto value = [&](const persona::Macros& macros, const CompilerFacts& facts) {
        const auto found = macros.find(name);
        return FactValue{(found != macros.end() ? format("with {}={}", name, found->second)
                                                : "without " + name) +
                             (language != nullptr ? format(" in {}", language->name) : ""),
                         fact_named(facts, "macros").inferred};
      };
      if (value(from, good_facts).text == value(to, bad_facts).text || !seen.insert(name).second)
        continue;
      // Otherwise the macro differs only because an answer does.
      Texts assignments = macro_assignments(bad_facts, name);
      if (assignments == macro_assignments(good_facts, name)) continue;
      const std::string brief = to.contains(name) ? format("macros+={}={}", name, to.at(name))
                                                  : format("macros-={}", name);
      differences.push_back({.kind = Difference::Kind::macro,
                             .name = "macros",
                             .good = value(from, good_facts),
                             .bad = value(to, bad_facts),
                             .assignments = assignments,
                             .short_assignment = assignments.size() > 1 ? brief : "",
                             .words = {name}});
    }
  }
}

}  // namespace

Differences fact_differences(const persona::Device& good, const persona::Device& bad) {
  Differences differences;
  add_defects(good, bad, differences);
  add_conduct(good, bad, differences);
  add_kernel_overrides(good, bad, differences);
  add_macros(good, bad, differences);
  const CompilerFacts from(good);
  const CompilerFacts to(bad);
  const std::set<std::string_view> implied = facts_of_hand_edits(good, bad);
  for (const CompilerFactInfo& info : persona::all_compiler_facts()) {
    using enum CompilerFactInfo::Kind;
    if (info.kind == macros || implied.contains(info.name) ||
        is_same_fact(fact_named(from, info.name).value, fact_named(to, info.name).value))
      continue;
    if (info.kind == options || info.kind == names ||
        info.fact == persona::CompilerFact::languages) {
      add_list_items(info, from, to, differences);
    } else {
      differences.push_back(whole_compiler_fact(Difference::Kind::compiler, info, from, to));
    }
  }
  return differences;
}

Differences remaining_fact_differences(Sides<persona::Device> sides) {
  Differences differences;
  add_conduct(sides.reached, sides.bad, differences);
  const CompilerFacts reached(sides.reached);
  const CompilerFacts good(sides.good);
  const CompilerFacts bad(sides.bad);
  for (const CompilerFactInfo& info : persona::all_compiler_facts()) {
    if (!is_same_fact(fact_named(reached, info.name).value, fact_named(bad, info.name).value))
      differences.push_back(whole_compiler_fact(Difference::Kind::detail, info, good, bad));
  }
  return differences;
}

std::vector<std::string> fact_corrections(Sides<persona::Device> sides) {
  const CompilerFacts good(sides.good);
  const CompilerFacts reached(sides.reached);
  const CompilerFacts bad(sides.bad);
  const std::set<std::string_view> implied = facts_of_hand_edits(sides.good, sides.bad);
  Texts assignments;
  for (const CompilerFactInfo& info : persona::all_compiler_facts()) {
    const Fact::Value& value = fact_named(reached, info.name).value;
    if (sides.reached.compiler.entries.contains(info.name) || implied.contains(info.name) ||
        is_same_fact(value, fact_named(good, info.name).value))
      continue;
    // A recorded fact that is dropped belongs with the answer, if the failing device bears that
    // out.
    if (sides.good.compiler.entries.contains(info.name) &&
        is_same_fact(value, fact_named(bad, info.name).value))
      continue;
    assignments.push_back(whole_compiler_fact({}, info, reached, good).assignments[0]);
  }
  const std::string is_coherent = conduct_in_effect(sides.good, coherence).text;
  if (conduct_in_effect(sides.reached, coherence).text != is_coherent)
    assignments.push_back(format("{}={}", coherence, is_coherent));
  return assignments;
}

}  // namespace clpersona::tools
