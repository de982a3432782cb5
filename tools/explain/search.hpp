#pragma once

// Finds a set of differences that makes the command fail, and of which none can be left out.

#include "tools/explain/evidence.hpp"
#include "tools/explain/hybrids.hpp"
#include "tools/explain/resemblance.hpp"

namespace clpersona::tools {

/// A search gives up if the cause has more facts than this.
inline constexpr std::size_t max_cause_size = 16;

class Search {
 public:
  /// All arguments must outlive it.
  Search(const Hybrids& hybrids, const Layout& layout, Trials& trials, const Trial& good,
         const Trial& bad);

  struct Result {
    enum class End : std::uint8_t { found, not_reproduced, too_large, contradictory };

    End end = End::found;
    Choice cause;
  };
  Result find_cause();

  Resemblance resemblance_of(const Hybrid& hybrid, const Verdict& verdict) const;
  Trial trial_of(const Hybrid& hybrid, std::string label) const;

 private:
  /// Runs the hybrids that have not run yet, in parallel.
  std::vector<Resemblance> test(const std::vector<Choice>& choices);
  /// Sorts the suspects, and returns how likely each is to be the one that the cause needs next.
  std::vector<double> weigh(const Choice& cause, Choice& suspects) const;
  /// The fewest of the first suspects that fail together with the cause, if all of them do.
  std::size_t shortest_failing_start(const Choice& cause, const Choice& suspects,
                                     const std::vector<double>& weights);
  Choice without_needless(Choice cause);

  const Hybrids& hybrids_;
  const Layout& layout_;
  Trials& trials_;
  const Verdict& good_;
  const Verdict& bad_;
  std::vector<Suspicion> suspicions_;
  /// By the edits of the hybrid.
  std::map<std::vector<std::string>, Resemblance> known_;
};

}  // namespace clpersona::tools
