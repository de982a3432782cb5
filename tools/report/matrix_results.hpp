#pragma once

// The results of a matrix, formatted for a terminal and for CI services.

#include "tools/report/failure_correlation.hpp"
#include "tools/run/launch.hpp"
#include "tools/run/verdict.hpp"

namespace clpersona::tools {

/// One run of the command, on one persona.
struct MatrixRun {
  Machine machine;
  std::string log;
  Verdict verdict;
  double seconds = 0;
};

class MatrixResults {
 public:
  explicit MatrixResults(const std::vector<MatrixRun>& runs);

  bool passed() const { return failed_ == 0; }

  std::string table_text() const;
  std::string markdown_text() const;
  std::string junit_text() const;
  /// An array of what `run --report` writes.
  std::string report_text() const;

 private:
  struct Section {
    std::string title;
    std::vector<std::string> lines;
  };

  std::string summary() const;
  std::vector<Section> explanation() const;

  const std::vector<MatrixRun>& runs_;
  std::size_t failed_ = 0;
  std::vector<FailureCorrelation> correlations_;
};

}  // namespace clpersona::tools
