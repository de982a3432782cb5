#include "tools/report/matrix_results.hpp"

#include <algorithm>
#include <fstream>

#include "persona/model/summary.hpp"
#include "support/text.hpp"
#include "tools/common/columns.hpp"
#include "tools/common/escaping.hpp"
#include "tools/report/run_report.hpp"

namespace clpersona::tools {
namespace {

using TableRow = std::vector<std::string>;

std::string log_tail(const std::string& path, std::streamoff max_bytes) {
  std::ifstream file(path, std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - max_bytes));
  std::string text(static_cast<std::size_t>(max_bytes), '\0');
  text.resize(static_cast<std::size_t>(file.read(text.data(), max_bytes).gcount()));
  return text;
}

std::string failure_cause(const Verdict& verdict) {
  return verdict.ending.succeeded() ? join(verdict.failures, "; ") : verdict.ending.ending();
}

/// For a failure, its cause and first finding. For a pass, its notes and the number of findings.
std::string run_remark(const Verdict& verdict) {
  const std::vector<JournalFinding>& findings = verdict.journal.findings;
  if (verdict.passed()) {
    std::vector<std::string> remarks = verdict.notes;
    if (!findings.empty()) remarks.push_back(counted(findings.size(), "finding"));
    return join(remarks, "; ");
  }
  if (verdict.ending.succeeded() || findings.empty()) return failure_cause(verdict);
  return format("{}; {}: {}", failure_cause(verdict), findings[0].function, findings[0].message);
}

std::string devices_title(const persona::Profile& profile) {
  std::vector<std::string> titles;
  for (const persona::Platform& platform : profile.platforms) {
    for (const persona::Device& device : platform.devices) titles.push_back(device_title(device));
  }
  if (titles.empty()) return "no device";
  return titles.size() == 1 ? titles[0] : format("{} and {} more", titles[0], titles.size() - 1);
}

std::vector<TableRow> table_rows(const std::vector<MatrixRun>& runs) {
  std::vector<TableRow> rows{{"PERSONA", "DEVICE", "RESULT", "TIME", "REMARKS"}};
  for (const MatrixRun& run : runs) {
    rows.push_back({run.verdict.persona, devices_title(run.machine.profile),
                    run.verdict.passed() ? "pass" : "FAIL", format("{:.2f} s", run.seconds),
                    run_remark(run.verdict)});
  }
  return rows;
}

}  // namespace

MatrixResults::MatrixResults(const std::vector<MatrixRun>& runs) : runs_(runs) {
  std::vector<const persona::Profile*> failing;
  std::vector<const persona::Profile*> passing;
  persona::RunCounters of_failing{};
  for (const MatrixRun& run : runs) {
    (run.verdict.passed() ? passing : failing).push_back(&run.machine.profile);
    for (std::size_t at = 0; !run.verdict.passed() && at < of_failing.asked.size(); ++at) {
      of_failing.asked.at(at) |= run.verdict.journal.counters.asked.at(at);
    }
  }
  failed_ = failing.size();
  correlations_ = find_failure_correlations(failing, passing, of_failing);
}

std::string MatrixResults::summary() const {
  return format("{} passed, {} failed", runs_.size() - failed_, failed_);
}

std::vector<MatrixResults::Section> MatrixResults::explanation() const {
  constexpr std::size_t max_lines = 12;
  if (failed_ == 0) return {};
  if (failed_ == runs_.size()) return {{"No persona passed, so there is nothing to compare."}};
  if (correlations_.empty()) return {{"No single capability distinguishes the failing personas."}};
  const std::string title = "All failing personas share this, and no passing one has it";
  std::vector<Section> sections;
  for (const bool asked : {true, false}) {
    std::vector<std::string> lines;
    for (const FailureCorrelation& correlation : correlations_) {
      if (correlation.was_queried == asked) lines.push_back(correlation.text);
    }
    if (lines.empty()) continue;
    if (const std::size_t count = lines.size(); count > max_lines) {
      lines.resize(max_lines - 1);
      lines.push_back(format("and {} more; `clpersona diff` shows all", count - lines.size()));
    }
    sections.push_back({asked ? title + ", among the answers that the command asked for:"
                        : sections.empty() ? title + ":"
                                           : "And among the rest:",
                        lines});
  }
  return sections;
}

std::string MatrixResults::table_text() const {
  constexpr std::size_t shown_log_lines = 10;
  std::vector<TableRow> rows = table_rows(runs_);
  for (TableRow& row : rows) std::ranges::transform(row, row.begin(), printable_line);
  std::string text = aligned_columns(rows) + "\n" + summary() + "\n";
  const auto first =
      std::ranges::find_if_not(runs_, [](const MatrixRun& run) { return run.verdict.passed(); });
  if (first != runs_.end()) {
    const std::vector<std::string> lines = split(log_tail(first->log, 2000), "\r\n");
    if (!lines.empty()) text += format("\nThe end of {}:\n", printable_line(first->log));
    for (std::size_t at = lines.size() - std::min(lines.size(), shown_log_lines); at < lines.size();
         ++at) {
      text += format("  {}\n", printable_line(lines[at]));
    }
  }
  for (const Section& section : explanation()) {
    text += format("\n{}\n", section.title);
    for (const std::string& line : section.lines) text += format("  {}\n", printable_line(line));
  }
  return text;
}

std::string MatrixResults::markdown_text() const {
  std::string text = format("### clpersona: {}\n\n", summary());
  for (const Section& section : explanation()) {
    text += section.title + "\n\n";
    for (const std::string& line : section.lines) text += format("- {}\n", markdown_escaped(line));
    if (!section.lines.empty()) text += '\n';
  }
  std::vector<TableRow> rows = table_rows(runs_);
  rows.insert(rows.begin() + 1, TableRow(rows[0].size(), "---"));
  for (TableRow& row : rows) {
    std::ranges::transform(row, row.begin(), markdown_escaped);
    text += format("| {} |\n", join(row, " | "));
  }
  return text;
}

std::string MatrixResults::junit_text() const {
  constexpr std::streamoff max_log_bytes = 32768;
  std::string cases;
  double seconds = 0;
  for (const MatrixRun& run : runs_) {
    const Verdict& verdict = run.verdict;
    seconds += run.seconds;
    cases += format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                    xml_escaped(verdict.command.at(0)), xml_escaped(verdict.persona), run.seconds);
    if (!verdict.passed()) {
      cases +=
          format("      <failure message=\"{}\">{}</failure>\n", xml_escaped(run_remark(verdict)),
                 xml_escaped(log_tail(run.log, max_log_bytes)));
    }
    if (!verdict.notes.empty()) {
      cases +=
          format("      <system-err>{}</system-err>\n", xml_escaped(join(verdict.notes, "\n")));
    }
    cases += "    </testcase>\n";
  }
  const std::string counts =
      format(R"(name="clpersona" tests="{}" failures="{}" errors="0" time="{:.3f}")", runs_.size(),
             failed_, seconds);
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
