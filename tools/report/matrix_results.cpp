#include "tools/report/matrix_results.hpp"

#include <algorithm>
#include <fstream>

#include "persona/model/summary.hpp"
#include "support/text.hpp"
#include "tools/common/columns.hpp"
#include "tools/common/escaping.hpp"

namespace clpersona::tools {
namespace {

using TrialRow = std::vector<std::string>;

std::string log_ending(const std::string& path, std::streamoff max_bytes) {
  std::ifstream file(path, std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - max_bytes));
  std::string text(static_cast<std::size_t>(max_bytes), '\0');
  text.resize(static_cast<std::size_t>(file.read(text.data(), max_bytes).gcount()));
  return text;
}

std::string failure_cause(const Verdict& verdict) {
  return verdict.ending.succeeded() ? join(verdict.objections, "; ") : verdict.ending.ending();
}

/// A failure's cause and first finding; for a pass, what should temper the joy.
std::string trial_remark(const Verdict& verdict) {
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

std::vector<TrialRow> trial_rows(const std::vector<Trial>& trials) {
  std::vector<TrialRow> rows{{"PERSONA", "DEVICE", "RESULT", "TIME", "REMARKS"}};
  for (const Trial& trial : trials) {
    rows.push_back({trial.verdict.persona, devices_title(trial.machine.profile),
                    trial.verdict.passed() ? "pass" : "FAIL", format("{:.2f} s", trial.seconds),
                    trial_remark(trial.verdict)});
  }
  return rows;
}

}  // namespace

MatrixResults::MatrixResults(const std::vector<Trial>& trials) : trials_(trials) {
  std::vector<const persona::Profile*> failing;
  std::vector<const persona::Profile*> passing;
  persona::Tally of_failing{};
  for (const Trial& trial : trials) {
    (trial.verdict.passed() ? passing : failing).push_back(&trial.machine.profile);
    for (std::size_t at = 0; !trial.verdict.passed() && at < of_failing.asked.size(); ++at) {
      of_failing.asked.at(at) |= trial.verdict.journal.tally.asked.at(at);
    }
  }
  failed_ = failing.size();
  correlations_ = find_failure_correlations(failing, passing, of_failing);
}

std::string MatrixResults::summary() const {
  return format("{} passed, {} failed", trials_.size() - failed_, failed_);
}

std::vector<MatrixResults::Section> MatrixResults::explanation() const {
  constexpr std::size_t max_lines = 12;
  if (failed_ == 0) return {};
  if (failed_ == trials_.size()) return {{"No persona passed, so there is nothing to compare."}};
  if (correlations_.empty()) return {{"No one capability sets the failing personas apart."}};
  const std::string title = "All failing personas share this, and no passing one has it";
  std::vector<Section> sections;
  for (const bool asked : {true, false}) {
    std::vector<std::string> lines;
    for (const FailureCorrelation& correlation : correlations_) {
      if (correlation.was_asked == asked) lines.push_back(correlation.text);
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
  std::vector<TrialRow> rows = trial_rows(trials_);
  for (TrialRow& row : rows) std::ranges::transform(row, row.begin(), printable_line);
  std::string text = aligned_columns(rows) + "\n" + summary() + "\n";
  const auto first =
      std::ranges::find_if_not(trials_, [](const Trial& trial) { return trial.verdict.passed(); });
  if (first != trials_.end()) {
    const std::vector<std::string> lines = split(log_ending(first->log, 2000), "\r\n");
    if (!lines.empty()) text += format("\nThe end of {}:\n", printable_line(first->log));
    for (std::size_t at = lines.size() - std::min(lines.size(), shown_log_lines); at < lines.size();
         ++at) {
      text += format("  {}\n", printable(lines[at]));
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
  std::vector<TrialRow> rows = trial_rows(trials_);
  rows.insert(rows.begin() + 1, TrialRow(rows[0].size(), "---"));
  for (TrialRow& row : rows) {
    std::ranges::transform(row, row.begin(), markdown_escaped);
    text += format("| {} |\n", join(row, " | "));
  }
  return text;
}

std::string MatrixResults::junit_text() const {
  constexpr std::streamoff max_log_bytes = 32768;
  std::string cases;
  double seconds = 0;
  for (const Trial& trial : trials_) {
    const Verdict& verdict = trial.verdict;
    seconds += trial.seconds;
    cases +=
        format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
               xml_escaped(verdict.command.at(0)), xml_escaped(verdict.persona), trial.seconds);
    if (!verdict.passed()) {
      cases +=
          format("      <failure message=\"{}\">{}</failure>\n", xml_escaped(trial_remark(verdict)),
                 xml_escaped(log_ending(trial.log, max_log_bytes)));
    }
    if (!verdict.notes.empty()) {
      cases +=
          format("      <system-err>{}</system-err>\n", xml_escaped(join(verdict.notes, "\n")));
    }
    cases += "    </testcase>\n";
  }
  const std::string counts =
      format(R"(name="clpersona" tests="{}" failures="{}" errors="0" time="{:.3f}")",
             trials_.size(), failed_, seconds);
  return format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}"
      "  </testsuite>\n</testsuites>\n",
      counts, cases);
}

std::string MatrixResults::report_text() const {
  std::vector<std::string> reports;
  reports.reserve(trials_.size());
  for (const Trial& trial : trials_) reports.push_back(tools::report_text(trial.verdict));
  return format("[{}]\n", join(reports, ",\n"));
}

}  // namespace clpersona::tools
