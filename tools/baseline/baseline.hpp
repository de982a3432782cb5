#pragma once

// Compares runs with a baseline, and brings a baseline up to date with them.

#include <map>
#include <span>

#include "tools/baseline/baseline_file.hpp"

namespace clpersona::tools {

/// Everything that went wrong in one run.
struct ObservedRun {
  /// These two are each a baseline_word(). The test may be empty.
  std::string persona;
  std::string test;
  std::vector<BaselineEntry> entries;
  /// If not, an entry that it lacks may still be true.
  bool is_complete = true;
};

/// The lines of a baseline that hold for one persona and test. The file must outlive it.
class KnownEntries {
 public:
  KnownEntries() = default;
  KnownEntries(const BaselineFile& file, const ObservedRun& run);

  bool accepts(const BaselineEntry& occurrence) const;
  /// The lines that describe it, even if they allow fewer leaks.
  std::vector<const BaselineLine*> lines_for(const BaselineEntry& occurrence) const;

 private:
  std::multimap<std::string, const BaselineLine*> literal_lines_;
  std::vector<const BaselineLine*> pattern_lines_;
};

/// A sentence for each line that holds for some of these runs, and that none of them needed.
/// Sections for a pattern of personas count only if `includes_patterns`.
std::vector<std::string> stale_entry_notes(const BaselineFile& file,
                                           std::span<const ObservedRun> runs,
                                           bool includes_patterns);

/// Makes the file at `path` accept the runs, and removes what no longer occurs on their personas.
/// Comments, patterns and the entries of other personas and tests stay. `are_all_runs` says that
/// the section [*] is about these runs alone, unless the file names other personas. Returns a
/// sentence that says what has changed.
std::string update_baseline(const std::string& path, std::span<const ObservedRun> runs,
                            bool are_all_runs);

/// Throws Error now if update_baseline() would later.
void check_can_update_baseline(const std::string& path);

}  // namespace clpersona::tools
