#include "persona/edit/fact_edits.hpp"

#include <nlohmann/json.hpp>

#include "persona/conduct/defects.hpp"
#include "persona/conduct/kernel_facts.hpp"
#include "persona/json/defect_json.hpp"
#include "persona/json/value_text.hpp"
#include "persona/model/compiler_facts.hpp"
#include "persona/model/language.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

using ValueKind = CompilerFactInfo::Kind;
using Items = std::vector<std::string>;

Fact::Value conduct_value(const Assignment& assignment, std::string_view name) {
  const std::string_view text = trim(assignment.value);
  if (find_kernel_fact(name) != nullptr) return lower_case(text);
  if (find_trait(name) != nullptr)
    return bytes_number(parse_answer({Form::boolean, sizeof(cl_bool)}, text).bytes) != 0;
  if (const auto number = parse_unsigned(text); number && find_measure(name) != nullptr)
    return static_cast<std::int64_t>(*number);
  return std::string(text);
}

/// A value of the wrong type stays text, so that check_compiler_fact() says what it expects.
Fact::Value single_compiler_value(const Assignment& assignment, ValueKind kind) {
  assignment.refuse_list_operation();
  const std::string_view text = trim(assignment.value);
  if (const auto truth = parse_truth(text); truth && kind == ValueKind::flag) return *truth;
  if (const auto size = parse_size(text); size && kind == ValueKind::number)
    return static_cast<std::int64_t>(*size);
  if (const Language* language = find_language(text); language && kind == ValueKind::language)
    return std::string(language->name);
  return kind == ValueKind::log ? assignment.value : std::string(text);
}

Items given_items(const Assignment& assignment, ValueKind kind) {
  const std::string_view text = trim(assignment.value);
  if (text.starts_with('[')) {
    const Json list = parse_json_object(format("{{\"value\": {}}}", text))["value"];
    return Node(list, "the value").texts();
  }
  // A macro's value may contain commas and spaces.
  if (kind == ValueKind::macros) return text.empty() ? Items() : Items{std::string(text)};
  Items items = split(text, ", ");
  for (std::string& item : items) {
    if (const Language* language = find_language(item); language && kind == ValueKind::languages)
      item = language->name;
  }
  return items;
}

/// A list of macros has one entry for a name, so a new one replaces whatever it had.
void forget_macros(const Items& entries, Fact& fact) {
  std::set<std::string, std::less<>> names;
  for (const std::string& entry : entries) {
    if (!is_identifier(macro_name(entry))) fail("\"{}\" is not the name of a macro", entry);
    names.emplace(macro_name(entry));
  }
  const auto is_named = [&](const auto& own) { return names.contains(macro_name(own)); };
  if (std::erase_if(std::get<Items>(fact.value), is_named) != 0) fact = {fact.value, edit_mark};
}

void change_list(const Assignment& assignment, const CompilerFactInfo& info, Facts& compiler,
                 Fact& fact) {
  Items items = given_items(assignment, info.kind);
  const bool removes = assignment.operation == Assignment::Operation::remove;
  if (info.kind == ValueKind::macros && assignment.operation != Assignment::Operation::replace) {
    forget_macros(items, fact);
    // What the user says of every build holds whatever was recorded for one language.
    for (auto& [name, narrower] : compiler.entries) {
      if (info.fact == CompilerFact::macros && name.starts_with("macros_"))
        forget_macros(items, narrower);
    }
    if (removes) return;
  }
  for (std::string& item : items) {
    if (info.kind == ValueKind::macros && is_identifier(item)) item += "=1";  // as -D does
  }
  check_compiler_fact(info.name, items);
  assignment.change(std::get<Items>(fact.value), items);
}

}  // namespace

void assign_conduct(const Assignment& assignment, Device& device) {
  assignment.refuse_list_operation();
  const std::string given = lower_case(assignment.name);
  const NarrowedName narrowed = parse_narrowed_name(given);
  const std::string name = narrowed.text();
  if (!assignment.kernel.empty() && find_rule(name) == nullptr)
    fail("{}{} cannot be set for one kernel", find_trait(name) != nullptr ? "the trait " : "",
         name);
  const bool erases = assignment.is("default");
  Facts& conduct =
      assignment.kernel.empty() ? device.conduct : device.kernels[assignment.kernel].conduct;
  // What the user sets holds for all that it names, whatever was recorded for some of those calls.
  std::erase_if(conduct.entries, [&](const auto& entry) {
    if (!entry.first.starts_with(narrowed.name)) return false;
    if (entry.second.inferred == edit_mark && entry.first != name) return false;
    const NarrowedName other = parse_narrowed_name(entry.first);
    return other.name == narrowed.name && narrowed.situation.covers(other.situation);
  });
  if (erases) return;
  const Fact fact{conduct_value(assignment, narrowed.name), edit_mark};
  check_conduct_fact(name, fact.value);
  conduct.entries[name] = fact;
}

void assign_compiler_fact(const Assignment& assignment, Device& device) {
  assignment.refuse_parts();
  const CompilerFactInfo& info = *find_compiler_fact(assignment.base_name());
  const std::string name(info.name);
  if (assignment.operation == Assignment::Operation::replace && assignment.is("default")) {
    device.compiler.entries.erase(name);
    return;
  }
  Fact fact;
  if (info.kind < ValueKind::languages) {
    fact.value = single_compiler_value(assignment, info.kind);
  } else {
    fact.value = CompilerFacts(device).list(info.fact);
    change_list(assignment, info, device.compiler, fact);
  }
  check_compiler_fact(name, fact.value);
  device.compiler.entries[name] = {fact.value, edit_mark};
}

void assign_defect(const Assignment& assignment, Profile& profile, const Defects& known) {
  assignment.refuse_parts();
  const std::string name = assignment.base_name();
  const std::string_view text = trim(assignment.value);
  const bool replaces = assignment.operation == Assignment::Operation::replace;
  std::vector<Defects*> selected;
  for_each_device(assignment, profile,
                  [&](Device& device, auto, auto) { selected.push_back(&device.defects); });
  if (replaces && text.starts_with('{')) {
    const Json definition{{name, parse_json_object(text)}};
    for (Defects* defects : selected) read_defects(Node(definition, "defects"), *defects);
    return;
  }
  const std::optional<bool> is_on = parse_switch(text);
  if (!is_on || text.empty() || !replaces) fail("expected on or off");
  const bool is_present = std::ranges::any_of(
      selected, [&](const Defects* defects) { return defects->contains(name); });
  for (Defects* defects : selected) {
    // One that is turned off is added too, since other edits may make the device match its row.
    if (const auto row = known.find(name); row != known.end() && !is_present) defects->insert(*row);
    for (auto& [own, defect] : *defects) {
      if (name == all_defects_name || name == own) defect.is_enabled = *is_on;
    }
  }
}

}  // namespace clpersona::persona
