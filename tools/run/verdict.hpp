#pragma once

// What happened in a run, and whether the run passed.

#include "support/os/processes.hpp"
#include "tools/baseline/baseline.hpp"
#include "tools/run/launch.hpp"
#include "tools/run/pass_criteria.hpp"
#include "tools/run/run_journal.hpp"

namespace clpersona::tools {

enum class Outcome : std::uint8_t { pass, fail, inconclusive };

std::string_view outcome_name(Outcome outcome);

struct Verdict {
  std::string persona;
  std::vector<std::string> command;
  os::ProcessResult ending;
  Journal journal;
  std::vector<std::string> rules;
  std::vector<std::string> failures;  ///< each fails the run, whatever its exit status
  std::vector<std::string> notes;

  ObservedRun observed;
  /// The findings that the baseline does not accept, as indexes into those of the journal.
  std::vector<std::size_t> new_findings;
  /// The entries that the baseline lacks, and that fail the run.
  std::vector<BaselineEntry> denied_entries;
  /// The command failed in a way that the baseline accepts.
  bool is_known_failure = false;
  /// The index of the gap or guess that a failure followed, if the run is inconclusive.
  std::optional<std::size_t> doubt;
  /// What to do about a failure that may not be the command's own. It may be empty.
  std::string advice;

  /// The command itself failed, and not in a known way.
  bool has_new_ending() const { return !ending.succeeded() && !is_known_failure; }
  bool passed() const { return !has_new_ending() && failures.empty(); }
  Outcome outcome() const {
    return passed() ? Outcome::pass : doubt ? Outcome::inconclusive : Outcome::fail;
  }
};

/// Runs the command with a journal, and checks that against `criteria`. `trace` is the file for the
/// trace, or empty. An earlier file of that name stays unless the new trace is complete.
Verdict run_and_check(os::ProcessRequest request, const Machine& machine, const std::string& trace,
                      const PassCriteria& criteria, bool counts_calls);

}  // namespace clpersona::tools
