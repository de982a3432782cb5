#pragma once

// The results of a matrix, formatted for a terminal and for CI services.

#include "tools/report/failure_groups.hpp"

namespace clpersona::tools {

/// As a table shows it.
std::string_view outcome_label(Outcome outcome);

/// For a failure, its cause and first new finding. For a pass, its notes and the number of
/// findings.
std::string run_remark(const Verdict& verdict);

std::string devices_title(const persona::Profile& profile);

class MatrixResults {
 public:
  /// See group_failures(). The notes are about the whole matrix.
  MatrixResults(const std::vector<MatrixRun>& runs, const PassCriteria& criteria,
                const std::vector<std::string>& explain_arguments, std::vector<std::string> notes);

  const std::vector<MatrixRun>& runs() const { return runs_; }
  const std::vector<FailureGroup>& groups() const { return groups_; }
  const std::vector<std::string>& notes() const { return notes_; }
  std::size_t count(Outcome outcome) const;
  bool passed() const;

  /// For example "10 passed, 1 failed, 1 inconclusive".
  std::string summary() const;
  std::string table_text() const;
  std::string markdown_text() const;
  std::string junit_text() const;
  /// An array of what `run --report` writes.
  std::string report_text() const;

 private:
  std::size_t skipped() const;

  const std::vector<MatrixRun>& runs_;
  bool skips_inconclusive_;
  std::vector<FailureGroup> groups_;
  std::vector<std::string> notes_;
};

}  // namespace clpersona::tools
