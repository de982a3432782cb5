#include "tools/report/run_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "persona/spec/functions.hpp"
#include "support/json_text.hpp"

namespace clpersona::tools {
namespace {

constexpr int report_format = 1;

OrderedJson calls_json(const persona::RunCounters& counters) {
  OrderedJson by_function = OrderedJson::object();
  std::uint64_t total = 0;
  const auto functions = persona::all_functions();
  for (std::size_t index = 0; index < functions.size(); ++index) {
    const std::uint64_t count = counters.calls.at(index);
    if (count != 0) by_function[std::string(functions[index].name)] = count;
    total += count;
  }
  return {{"total", total}, {"by_function", by_function}};
}

OrderedJson findings_json(const Verdict& verdict) {
  OrderedJson by_kind;
  for (const std::string_view kind : persona::finding_kind_names) {
    by_kind[std::string(kind)] = OrderedJson::array();
  }
  for (std::size_t index = 0; const JournalFinding& finding : verdict.journal.findings) {
    OrderedJson item{
        {"function", finding.function}, {"message", finding.message}, {"count", finding.count}};
    for (const auto& [key, value] :
         {std::pair("error", finding.error), std::pair("cause", finding.cause),
          std::pair("subject", finding.subject), std::pair("setting", finding.setting)}) {
      if (!value.empty()) item[key] = value;
    }
    if (!std::ranges::binary_search(verdict.new_findings, index++)) item["known"] = true;
    by_kind[finding.kind].push_back(std::move(item));
  }
  return by_kind;
}

}  // namespace

std::string report_text(const Verdict& verdict) {
  const Journal& journal = verdict.journal;
  const persona::RunCounters& counters = journal.counters;
  OrderedJson faults = OrderedJson::array();
  for (const std::string& rule : verdict.rules) {
    faults.push_back(
        {{"rule", rule}, {"fired", std::ranges::count(journal.fired_rules, rule) != 0}});
  }
  const OrderedJson report{
      {"format", report_format},
      {"persona", verdict.persona},
      {"command", verdict.command},
      {"passed", verdict.passed()},
      {"outcome", outcome_name(verdict.outcome())},
      {"status", verdict.ending.status},
      {"ending", verdict.ending.ending()},
      {"objections", verdict.failures},
      {"notes", verdict.notes},
      {"advice", verdict.advice},
      {"processes", counters.processes},
      {"calls", calls_json(counters)},
      {"builds", {{"total", counters.builds}, {"failed", counters.failed_builds}}},
      {"launches", {{"total", counters.launches}, {"ran", counters.launches_run}}},
      {"findings", findings_json(verdict)},
      {"unrun", journal.unrun_kernels},
      {"leaks", journal.leaks},
      {"faults", faults},
  };
  return report.dump(2, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace clpersona::tools
