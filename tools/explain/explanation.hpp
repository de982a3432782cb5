#pragma once

// What `explain` prints and saves.

#include "tools/explain/hybrids.hpp"
#include "tools/explain/parting.hpp"
#include "tools/explain/trials.hpp"

namespace clpersona::tools {

struct Explanation {
  /// The names of the two personas.
  std::string good;
  std::string bad;
  /// Each name has the number that its edit has.
  Differences facts;
  std::vector<Parting> partings;
  /// A run that failed with these facts alone.
  const Trial* failure = nullptr;
  /// The `run` command that shows it.
  std::vector<std::string> command;
};

std::string explanation_text(const Explanation& explanation);

/// How a run failed, and the last lines of its output.
std::string failure_report(const Trial& trial);

/// A profile to be saved at `path`, which extends the persona that the user named `base`.
std::string cause_profile_text(const Explanation& explanation, const std::string& base,
                               const Edits& edits, const std::string& path);

}  // namespace clpersona::tools
