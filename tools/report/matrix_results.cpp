#include "tools/report/matrix_results.hpp"

#include <algorithm>

#include "persona/model/summary.hpp"
#include "support/text.hpp"
#include "tools/common/columns.hpp"
#include "tools/common/escaping.hpp"
#include "tools/report/run_report.hpp"
#include "tools/run/judgement.hpp"

namespace clpersona::tools {
namespace {

using TableRow = std::vector<std::string>;

std::string persona_names(const FailureGroup& group) {
  constexpr std::size_t max_names = 6;
  std::vector<std::string> names;
  for (const MatrixRun* run : group.runs) {
    if (names.size() < max_names) names.push_back(run->verdict.persona);
  }
  const std::size_t more = group.runs.size() - names.size();
  return join(names, ", ") + (more == 0 ? "" : format(" and {} more", more));
}

std::string group_title(const FailureGroup& group) {
  return format("{} on {}", group.outcome == Outcome::fail ? "Failed" : "Inconclusive",
                persona_names(group));
}

/// All but its title and its command.
std::vector<std::string> group_lines(const FailureGroup& group) {
  std::vector<std::string> lines{group.cause};
  if (!group.correlation_title.empty()) lines.push_back(group.correlation_title);
  for (const std::string& correlation : group.correlations) lines.push_back("  " + correlation);
  if (!group.new_entries.empty()) {
    lines.push_back("Not in the baseline: " + join(group.new_entries, "; "));
  }
  if (!group.advice.empty()) lines.push_back(group.advice);
  return lines;
}

std::string end_of_log(const MatrixRun& run) {
  constexpr std::size_t shown_lines = 10;
  const std::string lines = run.last_log_lines(shown_lines, "  ");
  return lines.empty() ? "" : format("\nThe end of {}:\n{}", printable_line(run.log), lines);
}

std::vector<TableRow> table_rows(const std::vector<MatrixRun>& runs) {
  std::vector<TableRow> rows{{"PERSONA", "DEVICE", "RESULT", "TIME", "REMARKS"}};
  for (const MatrixRun& run : runs) {
    rows.push_back({run.verdict.persona, devices_title(run.machine.profile),
                    std::string(outcome_label(run.verdict.outcome())),
                    format("{:.2f} s", run.seconds), run_remark(run.verdict)});
  }
  return rows;
}

}  // namespace

std::string_view outcome_label(Outcome outcome) {
  return outcome == Outcome::fail ? "FAIL" : outcome_name(outcome);
}

std::string run_remark(const Verdict& verdict) {
  const std::vector<JournalFinding>& findings = verdict.journal.findings;
  if (verdict.passed()) {
    std::vector<std::string> remarks = verdict.notes;
    const std::size_t known = findings.size() - verdict.new_findings.size();
    if (known != findings.size()) remarks.push_back(counted(findings.size() - known, "finding"));
    if (known != 0) remarks.push_back(counted(known, "known finding"));
    return join(remarks, "; ");
  }
  const bool has_failed = verdict.has_new_ending();
  std::string cause = has_failed ? verdict.ending.ending() : join(verdict.failures, "; ");
  if (!verdict.doubt && (!has_failed || verdict.new_findings.empty())) return cause;
  const std::string finding =
      finding_text(findings[verdict.doubt.value_or(verdict.new_findings.front())]);
  return cause.find(finding) == std::string::npos ? format("{}; {}", cause, finding) : cause;
}

std::string devices_title(const persona::Profile& profile) {
  std::vector<std::string> titles;
  for (const persona::Platform& platform : profile.platforms) {
    for (const persona::Device& device : platform.devices) titles.push_back(device_title(device));
  }
  if (titles.empty()) return "no device";
  return titles.size() == 1 ? titles[0] : format("{} and {} more", titles[0], titles.size() - 1);
}

MatrixResults::MatrixResults(const std::vector<MatrixRun>& runs, const PassCriteria& criteria,
                             const std::vector<std::string>& explain_arguments,
                             std::vector<std::string> notes)
    : runs_(runs),
      skips_inconclusive_(criteria.skips_inconclusive()),
      groups_(group_failures(runs, criteria, explain_arguments)),
      notes_(std::move(notes)) {}

std::size_t MatrixResults::count(Outcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      runs_, [&](const MatrixRun& run) { return run.verdict.outcome() == outcome; }));
}

std::size_t MatrixResults::skipped() const {
  return skips_inconclusive_ ? count(Outcome::inconclusive) : 0;
}

bool MatrixResults::passed() const { return count(Outcome::pass) + skipped() == runs_.size(); }

std::string MatrixResults::summary() const {
  const std::size_t doubtful = count(Outcome::inconclusive);
  return format("{} passed, {} failed{}{}", count(Outcome::pass), count(Outcome::fail),
                doubtful == 0 ? "" : format(", {} inconclusive", doubtful),
                skipped() == 0 ? "" : " (skipped)");
}

std::string MatrixResults::table_text() const {
  std::vector<TableRow> rows = table_rows(runs_);
  for (TableRow& row : rows) std::ranges::transform(row, row.begin(), printable_line);
  std::string text = aligned_columns(rows) + "\n" + summary() + "\n";
  if (!notes_.empty()) text += "\n";
  for (const std::string& note : notes_) text += printable_line(note) + "\n";
  if (!groups_.empty()) text += end_of_log(*groups_.front().runs.front());
  for (const FailureGroup& group : groups_) {
    text += format("\n{}:\n", printable_line(group_title(group)));
    for (const std::string& line : group_lines(group)) {
      text += format("  {}\n", printable_line(line));
    }
    if (!group.explain_command.empty()) {
      text += "  " + printable_lines(group.explain_command);
    }
  }
  return text;
}

std::string MatrixResults::markdown_text() const {
  std::string text = format("### clpersona: {}\n\n", summary());
  for (const FailureGroup& group : groups_) {
    text += format("{}:\n\n", markdown_escaped(group_title(group)));
    for (const std::string& line : group_lines(group)) {
      text += format("{}- {}\n", line.starts_with("  ") ? "  " : "", markdown_escaped(trim(line)));
    }
    if (!group.explain_command.empty()) {
      text += format("- {}\n", markdown_escaped(group.explain_command));
    }
    text += '\n';
  }
  for (const std::string& note : notes_) text += markdown_escaped(note) + "\n\n";
  std::vector<TableRow> rows = table_rows(runs_);
  rows.insert(rows.begin() + 1, TableRow(rows[0].size(), "---"));
  for (TableRow& row : rows) {
    std::ranges::transform(row, row.begin(), markdown_escaped);
    text += format("| {} |\n", join(row, " | "));
  }
  return text;
}

std::string MatrixResults::junit_text() const {
  constexpr std::size_t max_log_bytes = 32768;
  std::string cases;
  double seconds = 0;
  for (const MatrixRun& run : runs_) {
    const Verdict& verdict = run.verdict;
    seconds += run.seconds;
    cases += format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                    xml_escaped(verdict.command.at(0)), xml_escaped(verdict.persona), run.seconds);
    if (!verdict.passed()) {
      cases += format("      <{0} message=\"{1}{2}\">{3}{4}</{0}>\n",
                      verdict.doubt && skips_inconclusive_ ? "skipped" : "failure",
                      verdict.doubt ? "inconclusive: " : "", xml_escaped(run_remark(verdict)),
                      verdict.advice.empty() ? "" : xml_escaped(verdict.advice) + "\n\n",
                      xml_escaped(run.log_tail(max_log_bytes)));
    }
    if (!verdict.notes.empty()) {
      cases +=
          format("      <system-err>{}</system-err>\n", xml_escaped(join(verdict.notes, "\n")));
    }
    cases += "    </testcase>\n";
  }
  const std::string counts =
      format(R"(name="clpersona" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}")",
             runs_.size(), runs_.size() - count(Outcome::pass) - skipped(), skipped(), seconds);
  return format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}"
      "  </testsuite>\n</testsuites>\n",
      counts, cases);
}

std::string MatrixResults::report_text() const {
  std::vector<std::string> reports;
  reports.reserve(runs_.size());
  for (const MatrixRun& run : runs_) reports.push_back(tools::report_text(run.verdict));
  return format("[{}]\n", join(reports, ",\n"));
}

}  // namespace clpersona::tools
