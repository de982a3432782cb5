#pragma once

// The options that are checked after the command has ended.

#include "tools/baseline/baseline_file.hpp"
#include "tools/common/command.hpp"

namespace clpersona::tools {

struct PassCriteria {
  std::vector<std::string> deny;
  unsigned expected_launches = 0;
  std::string baseline;
  std::string test_name;
  std::string new_baseline;
  std::string inconclusive;
  std::string report;
  /// What check() has read from `baseline`.
  BaselineFile known;

  /// Those that decide whether one run passes.
  std::vector<Option> gate_options();
  std::vector<Option> options();
  /// Reads the baseline. Throws Error for a bad option, so that it is found before the command
  /// runs.
  void check();
  /// For a command that takes --write-baseline: CLPERSONA_WRITE_BASELINE turns --baseline into it.
  void read_environment();
  /// Throws Error if writing this file would replace a baseline.
  void check_is_not_baseline(const std::string& output) const;
  /// The kinds that --deny lists. Throws Error for an unknown one.
  std::vector<std::string> denied() const;
  bool skips_inconclusive() const;
};

}  // namespace clpersona::tools
