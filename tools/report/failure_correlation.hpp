#pragma once

// What some failing personas of a matrix share, and no passing one has.

#include <functional>

#include "tools/report/flat_profile.hpp"
#include "tools/report/matrix_run.hpp"

namespace clpersona::tools {

struct Correlations {
  /// Only those with the best evidence that they matter to the command.
  std::vector<std::string> texts;
  /// The command asked for these, or the persona acted on them.
  bool were_used = false;
  /// Beyond that, a finding, the log or the command's files name them.
  bool were_named = false;
};

/// One persona's entries by name: one for each platform or device that has it, of those that the
/// command used.
using EntriesByName = std::map<std::string, std::vector<Entry>>;

class PassingPersonas {
 public:
  explicit PassingPersonas(std::vector<const MatrixRun*> runs);

  /// These two need a passing run and a failing one. `cause` is what those are known to share.
  /// Passing runs that `share_it` too are left out, unless all do.
  Correlations correlations(const std::vector<const MatrixRun*>& failing, const std::string& cause,
                            const std::function<bool(const MatrixRun&)>& share_it) const;
  /// The passing and the failing run whose personas differ least.
  std::pair<const MatrixRun*, const MatrixRun*> nearest_pair(
      const std::vector<const MatrixRun*>& failing) const;

 private:
  std::vector<const MatrixRun*> runs_;
  std::vector<EntriesByName> entries_;
  /// The bytes of the command's program and of the files among its arguments.
  std::string command_files_;
};

/// The command's words, and the bytes of the program, scripts and other files that they name.
std::string files_of_command(std::vector<std::string> words);

}  // namespace clpersona::tools
