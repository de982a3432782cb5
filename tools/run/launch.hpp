#pragma once

// What `run`, `env` and `matrix` share: from a persona and options to a command's variables.

#include <memory>
#include <mutex>

#include "persona/model/profile.hpp"
#include "support/os/files.hpp"
#include "support/os/processes.hpp"
#include "tools/common/command.hpp"

namespace clpersona::tools {

struct Edits {
  std::vector<std::string> assignments;
  std::vector<std::string> unwanted;

  std::vector<Option> options();
  void apply(persona::Profile& profile) const;
};

/// The options that the driver acts on.
struct LaunchSettings {
  Edits edits;
  std::vector<std::string> faults;
  bool strict = false;
  std::string executor;
  std::string trace;

  std::vector<Option> options();
};

/// A persona as the command will meet it.
struct Machine {
  persona::Profile profile;
  std::string file;  ///< that holds just this profile; empty when there is none yet
};

/// Throws Error for a bad persona or edit.
Machine load_machine(const std::vector<std::string>& personas, const Edits& edits);

/// `path` is the file that the profile came from, if it came from one alone.
Machine edited_machine(persona::Profile profile, const std::string& path, const Edits& edits);

/// Keeps the files that a command needs: in the cache, or else in a temporary folder.
class Launcher {
 public:
  /// Throws Error for a bad setting.
  explicit Launcher(LaunchSettings settings);

  /// Empties the file for the trace, if one is named. Any thread may call.
  os::EnvironmentChanges variables(const Machine& machine, const std::string& trace);

  /// Leaves even a temporary folder behind, for commands that start after we end.
  void keep_files();

 private:
  os::EnvironmentChanges cached_variables(const Machine& machine);
  os::EnvironmentChanges variables_in(const std::string& root, const Machine& machine) const;

  LaunchSettings settings_;
  std::mutex lock_;
  std::unique_ptr<os::ScratchDirectory> stand_in_cache_;
};

Option persona_option(std::vector<std::string>& personas);

}  // namespace clpersona::tools
