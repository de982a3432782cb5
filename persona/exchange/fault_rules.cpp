#include "persona/exchange/fault_rules.hpp"

#include <algorithm>
#include <set>

#include "persona/spec/functions.hpp"
#include "persona/spec/symbols.hpp"
#include "support/error.hpp"
#include "support/os/wildcards.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr std::size_t max_fault_rule_length = 1024;

std::pair<std::string_view, std::string_view> name_and_value(std::string_view text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  return {trim(text.substr(0, equals)), trim(text.substr(std::min(equals + 1, text.size())))};
}

bool can_fail_late(std::string_view function) {
  return function.starts_with("clEnqueue") || function.starts_with("clCreateBuffer") ||
         function.starts_with("clCreateImage");
}

std::vector<bool> functions_matching(std::string_view pattern, bool late) {
  std::vector<bool> matches;
  std::vector<std::string> names;
  bool is_known = false;
  for (const Function& function : all_functions()) {
    const bool is_named = os::matches_wildcards(pattern, function.name);
    is_known = is_known || is_named;
    matches.push_back(is_named && (!late || can_fail_late(function.name)));
    names.emplace_back(function.name);
  }
  if (!is_known) fail("unknown function \"{}\"{}", pattern, suggestion(pattern, names));
  if (std::ranges::count(matches, true) == 0) {
    fail("only clEnqueue*, clCreateBuffer* and clCreateImage* can fail late");
  }
  return matches;
}

std::uint64_t positive_number(std::string_view name, std::string_view value) {
  const auto number = parse_unsigned(value);
  if (!number || *number == 0) fail("{} needs a positive whole number, not \"{}\"", name, value);
  return *number;
}

void read_condition(const std::string& name, std::string_view value, FaultRule& rule) {
  if (name == "nth") {
    rule.nth = positive_number(name, value);
  } else if (name == "count") {
    rule.count = equal_ignoring_case(value, "all") ? unbounded : positive_number(name, value);
  } else if (name == "device" || name == "kernel") {
    if (value.empty()) fail("{} needs a value", name);
    (name == "device" ? rule.device : rule.kernel) = value;
  } else if (name == "size" || name == "min-size" || name == "max-size") {
    const auto size = parse_size(value);
    if (!size) fail("{} needs a size such as 4096 or 64MiB, not \"{}\"", name, value);
    if (name != "max-size") rule.min_size = *size;
    if (name != "min-size") rule.max_size = *size;
  } else if (name == "late" || name == "lost") {
    if (!value.empty()) fail("{} takes no value", name);
    (name == "late" ? rule.late : rule.lost) = true;
  } else {
    fail("\"{}\" is not one of nth, count, device, kernel, size, min-size, max-size, late, lost",
         name);
  }
}

FaultRule parse_fault_rule(std::string_view text) {
  if (text.size() > max_fault_rule_length) fail("longer than {} characters", max_fault_rule_length);
  const std::vector<std::string> parts = split(text, ",");
  const auto [function, error] = name_and_value(parts.empty() ? text : parts[0]);
  if (function.empty() || error.empty()) {
    fail("expected FUNCTION=ERROR, such as clCreateBuffer=CL_OUT_OF_RESOURCES,nth=3");
  }
  FaultRule rule{.text = std::string(text)};
  std::set<std::string> given;
  for (std::size_t index = 1; index < parts.size(); ++index) {
    const auto [typed, value] = name_and_value(parts[index]);
    const std::string name = lower_case(typed);
    read_condition(name, value, rule);
    if (!given.insert(name).second) fail("{} is given twice", name);
  }
  if (given.contains("nth") && !given.contains("count")) rule.count = 1;
  if (rule.min_size > rule.max_size) fail("min-size exceeds max-size");
  rule.functions = functions_matching(function, rule.late);
  rule.error = parse_error_code(error);
  if (rule.error > 0) fail("{} is not an error code: error codes are negative", error);
  return rule;
}

}  // namespace

std::vector<FaultRule> parse_fault_rules(std::string_view text) {
  const std::vector<std::string> lines = split(text, ";\r\n");
  if (lines.size() > max_fault_rules)
    fail("the list exceeds the limit of {} fault rules", max_fault_rules);
  std::vector<FaultRule> rules;
  for (const std::string& line : lines) {
    if (trim(line).empty()) continue;
    try {
      rules.push_back(parse_fault_rule(trim(line)));
    } catch (const Error& error) {
      fail("fault rule {}: {}", trim(line).substr(0, 200), error.what());
    }
  }
  return rules;
}

}  // namespace clpersona::persona
