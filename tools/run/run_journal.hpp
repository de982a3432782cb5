#pragma once

// The command's side of persona/exchange/journal_format.hpp.

#include <map>
#include <optional>
#include <set>

#include "persona/exchange/journal_format.hpp"
#include "persona/model/profile.hpp"
#include "support/os/files.hpp"
#include "support/os/mailbox.hpp"
#include "support/os/processes.hpp"

namespace clpersona::tools {

struct JournalFinding {
  std::string kind;
  std::string function;
  std::string message;
  std::uint64_t count = 0;
  /// One word that tells this mistake from others of the function, whatever the message says: the
  /// name of a rule, a defect, a fact or a class of fault.
  std::string cause;
  /// The name of the error that the call returned, if it did.
  std::string error;
  /// The kernel, or the identifier of a build error, if the finding is about one.
  std::string subject;
  /// For the kind "inferred", the argument of --set that changes the fact.
  std::string setting;
};

/// What all the processes of a run reported.
struct Journal {
  persona::RunCounters counters{};
  std::vector<JournalFinding> findings;
  std::map<std::string, std::uint64_t> leaks;
  /// The names of the kernels of which a launch did not run.
  std::set<std::string> unrun_kernels;
  /// The rules, traits and defects that decided something, by the names that --set takes. Empty
  /// unless the run counts calls.
  std::set<std::string> consulted;
  /// The devices that had a context or, if none had, that were asked a query in a run that counts
  /// calls. They are counted through all platforms from 0.
  std::set<std::size_t> used_devices;
  std::vector<std::string> fired_rules;
  /// Each is a reason why the journal or the trace may lack something.
  std::vector<std::string> losses;
  /// The names of the run's processes that have not ended.
  std::vector<std::string> survivors;
};

/// The journal of one run, in a temporary folder.
class RunJournal {
 public:
  /// `must_be_complete` says that the user relies on hearing from every process. Throws Error.
  RunJournal(const persona::RunCounters& start, bool must_be_complete);

  /// Adds the variables that lead a process to this journal. The folder of OCL_ICD_VENDORS is
  /// replaced by a copy that holds the journal too.
  void add_variables(os::EnvironmentChanges& variables) const;

  /// Saves the run's processes from loading a shipped profile again. Any other file may change
  /// during the run.
  void add_snapshot(const persona::Profile& profile, const std::string& file) const;

  /// Lets the run's processes see Ctrl-C, so that the engine can end an endless kernel.
  void count_interruptions() const;

  /// Call this when the command has ended. If the journal must be complete, and the command was not
  /// cut off, it first waits a little for the processes that the command has left behind. The
  /// folder is kept for those that remain.
  Journal read(const os::ProcessResult& ending);

 private:
  std::vector<std::string> survivors() const;

  os::ScratchDirectory scratch_;
  std::string folder_;
  std::string path_;
  /// Only if the journal must be complete.
  std::optional<os::Mailbox> mailbox_;
};

}  // namespace clpersona::tools
