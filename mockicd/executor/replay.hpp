#pragma once

#include <map>
#include <string>

#include "mockicd/executor/executor.hpp"
#include "persona/exchange/results.hpp"

namespace clpersona::mockicd::executor {

/// Writes what the real device wrote in the same launch. A launch that was not recorded goes to the
/// fallback, or else fails with a finding that says what differs.
class Replay final : public Executor {
 public:
  bool handles(const KernelOnDevice& kernel) const override;
  bool run(const Launch& launch, std::span<const Operand> operands, bool has_fallback) override;
  /// Launches whose results differed from run to run start again with their first results.
  void reset() override;

 private:
  struct ResultsFile {
    /// What the launch writes, by the first of its keys that was recorded; null if nothing is left.
    const persona::Writes* take_outcome(const std::vector<persona::LaunchKey>& keys,
                                        const Build& build);

    persona::Results results;
    std::string load_error;
    /// For launches whose results differed from run to run: how many have been replayed.
    std::map<const persona::LaunchKey*, std::size_t> replay_counts;
  };

  ResultsFile& load(const std::string& path);

  std::map<std::string, ResultsFile> files_;
};

}  // namespace clpersona::mockicd::executor
