#pragma once

// Makes a profile of this machine's drivers. They run in workers, never in this process.

#include <chrono>
#include <functional>

#include "persona/model/profile.hpp"

namespace clpersona::recorder {

struct Settings {
  /// Libraries or .icd files to use in place of the loader.
  std::vector<std::string> icds;
  bool keep_ids = false;
  bool quick = false;
  bool fill_memory = false;
  /// The driver runs without its hardware: kernels do not run and data does not move.
  bool simulated = false;
  /// For one query or probe.
  std::chrono::milliseconds time_limit = std::chrono::seconds(10);
  std::function<void(std::string_view)> show_progress = [](std::string_view) {};

  /// For starting a driver, building a program or filling memory.
  std::chrono::milliseconds long_time_limit() const { return 6 * time_limit; }
};

/// Throws Error when there is no driver.
persona::Profile record_machine(Settings settings);

/// Adds conduct and compiler facts to a profile of the drivers that `settings` reaches.
void probe_devices(persona::Profile& profile, const Settings& settings);

}  // namespace clpersona::recorder
