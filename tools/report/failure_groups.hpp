#pragma once

// Sorts the runs of a matrix that did not pass by their cause.

#include "tools/report/matrix_run.hpp"

namespace clpersona::tools {

struct FailureGroup {
  Outcome outcome = Outcome::fail;
  /// One line, about the first run.
  std::string cause;
  std::vector<const MatrixRun*> runs;
  /// It introduces the correlations, or says that there are none. It may be empty.
  std::string correlation_title;
  /// A few things that these personas share, and that no passing one has.
  std::vector<std::string> correlations;
  /// What the baseline lacks, if there is one.
  std::vector<std::string> new_entries;
  std::string advice;
  /// A shell command. Empty if `explain` cannot help.
  std::string explain_command;
};

/// Failures come before inconclusive runs, and larger groups first. `explain_arguments` are those
/// of `explain` that follow the two personas.
std::vector<FailureGroup> group_failures(const std::vector<MatrixRun>& runs,
                                         const PassCriteria& criteria,
                                         const std::vector<std::string>& explain_arguments);

}  // namespace clpersona::tools
