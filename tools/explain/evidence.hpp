#pragma once

// What the first two runs show about which differences can matter.

#include <unordered_set>

#include "tools/explain/layout.hpp"
#include "tools/explain/trials.hpp"

namespace clpersona::tools {

/// From the likeliest cause to the least likely.
enum class Suspicion : std::uint8_t {
  named,      ///< by a finding that only the failing run has
  mentioned,  ///< by output that only it has, or by the arguments of a call
  used,       ///< a run asked for it or depended on it, or the program's file names it
  possible,   ///< a run did the kind of thing that it bears on
  remote,
};

class RunEvidence {
 public:
  /// It reads their traces. All arguments must outlive it.
  RunEvidence(const Trial& good, const Trial& bad, const Layout& layout,
              const Differences& differences);

  Suspicion suspicion(const Difference& difference) const;

 private:
  using Words = std::unordered_set<std::string>;

  void read_calls(const std::string& trace);
  bool was_asked(const Difference& difference) const;
  Suspicion by_use(const Difference& difference) const;
  Suspicion of_compiler_fact(const Difference& difference) const;

  const Journal& good_;
  const Journal& bad_;
  const Layout& layout_;
  Words in_findings_;
  Words in_output_;
  Words in_arguments_;
  Words in_files_;
  Words functions_;
  Words queries_;
};

}  // namespace clpersona::tools
