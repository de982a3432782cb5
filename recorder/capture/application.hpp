#pragma once

// Runs an application under the recording layer, and adds what that saw to a profile.

#include "persona/exchange/results.hpp"
#include "persona/model/profile.hpp"
#include "support/os/files.hpp"
#include "support/os/processes.hpp"

namespace clpersona::recorder {

struct Harvest {
  std::size_t programs = 0;
  std::size_t kernels = 0;
  std::size_t refusals = 0;
  std::size_t launches = 0;
  std::vector<std::string> notes;                   ///< on what could not be recorded
  std::map<std::string, persona::Results> results;  ///< to be written, by path
};

class Capture {
 public:
  /// The variables for the application. `icds`, if any, are the only drivers that it will see.
  os::EnvironmentChanges variables(const std::vector<std::string>& icds, bool with_results) const;

  /// A device with new results names a file beside `output`, which is the profile's whole path.
  /// Throws Error for a device that the profile lacks.
  Harvest add_to(persona::Profile& profile, const std::string& output) const;

 private:
  os::ScratchDirectory folder_;
};

}  // namespace clpersona::recorder
