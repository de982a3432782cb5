#pragma once

// What a run came to, and whether that is a pass.

#include <map>

#include "persona/exchange/journal_format.hpp"
#include "support/os/processes.hpp"
#include "tools/common/command.hpp"

namespace clpersona::tools {

/// The options that are judged once the command has ended.
struct Demands {
  std::vector<std::string> deny;
  unsigned expected_launches = 0;
  std::string report;

  std::vector<Option> options();
  /// Throws Error now for what would fail when the command has ended.
  void check() const;
  /// The words of --deny. Throws Error.
  std::vector<std::string> denied() const;
};

struct JournalFinding {
  std::string kind;
  std::string function;
  std::string message;
  std::uint64_t count = 0;
};

/// What all the processes of a run wrote down.
struct Journal {
  persona::Tally tally{};
  std::vector<JournalFinding> findings;
  std::map<std::string, std::uint64_t> leaks;
  std::vector<std::string> fired_rules;
};

struct Verdict {
  std::string persona;
  std::vector<std::string> command;
  os::ProcessResult ending;
  Journal journal;
  std::vector<std::string> rules;
  std::vector<std::string> objections;  ///< each fails the run, whatever its exit status
  std::vector<std::string> notes;

  bool passed() const { return ending.succeeded() && objections.empty(); }
};

/// Runs the command with a journal at this path, which must be new, and judges what it holds.
Verdict run_and_judge(os::ProcessRequest request, const std::string& journal_path,
                      const Demands& demands, bool counts_calls);

/// The JSON of --report, without a last newline.
std::string report_text(const Verdict& verdict);

}  // namespace clpersona::tools
