#pragma once

// Runs an application under the recording layer, and adds what the layer recorded to a profile.

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "persona/exchange/results.hpp"
#include "persona/model/profile.hpp"
#include "support/os/files.hpp"
#include "support/os/processes.hpp"

namespace clpersona::recorder {

struct CapturedData {
  std::size_t programs = 0;
  std::size_t kernels = 0;
  std::size_t refusals = 0;
  std::size_t launches = 0;
  std::vector<std::string> notes;                   ///< about what could not be recorded
  std::map<std::string, persona::Results> results;  ///< to be written, by path
};

/// Results files that are loaded before the application runs, so that a damaged one is found early.
class ResultsCache {
 public:
  /// Loads every file that the profile names. Throws Error.
  void load(const persona::Profile& profile);
  /// Returns the file's current content, since another recording may have extended it.
  persona::Results take(const std::string& path);

 private:
  struct Entry {
    std::pair<std::filesystem::file_time_type, std::uintmax_t> time_and_size;
    persona::Results results;
  };
  std::map<std::string, Entry> entries_;
};

class Capture {
 public:
  /// The environment for the application. If `icds` is not empty, it sees only those drivers.
  os::EnvironmentChanges variables(const std::vector<std::string>& icds, bool with_results) const;

  /// `output` is the profile's absolute path. A device with new results is given a results file in
  /// the same folder. Throws Error if the application used a device that is not in the profile.
  CapturedData add_to(persona::Profile& profile, const std::string& output,
                      ResultsCache& earlier_results) const;

 private:
  os::ScratchDirectory folder_;
};

}  // namespace clpersona::recorder
