#include "tools/explain/search.hpp"

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace clpersona::tools {
namespace {

/// For each Suspicion, the chance that a fact of the cause has it. They only decide where the list
/// is split, and so the number of runs, and never what is found.
constexpr std::array<double, 5> suspicion_shares{0.5, 0.2, 0.2, 0.08, 0.02};

Choice with_first(Choice cause, const Choice& suspects, std::size_t count) {
  cause.insert(cause.end(), suspects.begin(), suspects.begin() + static_cast<long>(count));
  return cause;
}

/// Up to `count` lengths between `low` and `high` that divide the weight between them evenly.
std::vector<std::size_t> split_points(const std::vector<double>& weights, std::size_t low,
                                      std::size_t high, std::size_t count) {
  double total = 0;
  for (std::size_t at = low; at < high; ++at) total += weights[at];
  std::vector<std::size_t> points;
  double sum = weights[low];
  for (std::size_t part = 1, length = low + 1; part <= count; ++part) {
    const double target = total * static_cast<double>(part) / static_cast<double>(count + 1);
    while (length + 1 < high && sum + weights[length] / 2 < target) sum += weights[length++];
    if (points.empty() || points.back() != length) points.push_back(length);
  }
  return points;
}

}  // namespace

Search::Search(const Hybrids& hybrids, const Layout& layout, Trials& trials, const Trial& good,
               const Trial& bad)
    : hybrids_(hybrids),
      layout_(layout),
      trials_(trials),
      good_(good.run.verdict),
      bad_(bad.run.verdict),
      known_{{{}, Resemblance::none}} {
  const RunEvidence evidence(good, bad, layout, hybrids.differences());
  for (const Difference& difference : hybrids.differences())
    suspicions_.push_back(evidence.suspicion(difference));
}

Trial Search::trial_of(const Hybrid& hybrid, std::string label) const {
  Trial trial{std::move(label), {{hybrid.profile}}};
  trial.run.machine.profile.name = good_.persona;  // which selects the sections of a baseline
  return trial;
}

Resemblance Search::resemblance_of(const Hybrid& hybrid, const Verdict& verdict) const {
  // The program took a new path, such as that for a vendor's extension, and the hybrid lacks the
  // answers that belong to it.
  const auto is_newly_asked = [&](cl_uint id) {
    return verdict.journal.counters.was_queried(id) && !good_.journal.counters.was_queried(id);
  };
  if (hybrids_.lacks_answer(hybrid, is_newly_asked)) return Resemblance::none;
  return resemblance(verdict, good_, bad_);
}

std::vector<Resemblance> Search::test(const std::vector<Choice>& choices) {
  std::vector<std::vector<std::string>> keys;
  std::vector<Hybrid> fresh;
  std::vector<Trial> trials;
  for (const Choice& choice : choices) {
    try {
      Hybrid hybrid = hybrids_.exact(choice);
      keys.push_back(hybrid.edits.assignments);
      if (!known_.emplace(keys.back(), Resemblance::none).second) continue;
      trials.push_back(trial_of(
          hybrid, format("{} of {}", choice.size(), counted(suspicions_.size(), "difference"))));
      fresh.push_back(std::move(hybrid));
    } catch (const Error&) {
      // These edits do not fit together, such as a list of devices that the hybrid lacks.
      keys.emplace_back();
    }
  }
  const std::vector<const Trial*> done = trials_.run(std::move(trials));
  for (std::size_t index = 0; index < done.size(); ++index) {
    known_[fresh[index].edits.assignments] = resemblance_of(fresh[index], done[index]->run.verdict);
  }
  std::vector<Resemblance> results;
  results.reserve(keys.size());
  for (const auto& key : keys) results.push_back(known_[key]);
  return results;
}

std::vector<double> Search::weigh(const Choice& cause, Choice& suspects) const {
  const Differences& differences = hybrids_.differences();
  const Layout::Arrangement arrangement = layout_.arrange(cause);
  // These have no effect yet. They come first, so that a platform is like the real one when it is
  // added.
  const auto is_dormant = [&](std::size_t index) {
    const std::vector<Owner>& owners = differences[index].owners;
    return owners.size() == 1 && !arrangement.number_of(owners[0]);
  };
  std::ranges::sort(suspects, {}, [&](std::size_t index) {
    return std::tuple(!is_dormant(index), suspicions_[index], differences[index].kind,
                      differences[index].reach, index);
  });
  std::array<double, suspicion_shares.size()> counts{};
  for (const std::size_t index : suspects)
    counts.at(static_cast<std::size_t>(suspicions_[index])) += is_dormant(index) ? 0 : 1;
  std::vector<double> weights;
  for (const std::size_t index : suspects) {
    const auto level = static_cast<std::size_t>(suspicions_[index]);
    weights.push_back(is_dormant(index) ? 0 : suspicion_shares.at(level) / counts.at(level));
  }
  return weights;
}

std::size_t Search::shortest_failing_start(const Choice& cause, const Choice& suspects,
                                           const std::vector<double>& weights) {
  auto passing = static_cast<std::size_t>(std::ranges::count(weights, 0.0));
  std::size_t failing = suspects.size();
  while (failing > passing + 1) {
    const std::vector<std::size_t> lengths =
        split_points(weights, passing, failing, trials_.width());
    std::vector<Choice> choices;
    choices.reserve(lengths.size());
    for (const std::size_t length : lengths) choices.push_back(with_first(cause, suspects, length));
    const std::vector<Resemblance> results = test(choices);
    for (std::size_t at = 0; at < lengths.size() && lengths[at] < failing; ++at)
      (results[at] == Resemblance::same ? failing : passing) = lengths[at];
  }
  return failing;
}

Choice Search::without_needless(Choice cause) {
  while (cause.size() > 1) {
    std::vector<Choice> smaller(cause.size(), cause);
    for (std::size_t at = 0; at < cause.size(); ++at) std::erase(smaller[at], cause[at]);
    const std::vector<Resemblance> results = test(smaller);
    const auto best = std::ranges::max_element(results);
    if (*best == Resemblance::none) break;
    cause = smaller[best - results.begin()];
  }
  return cause;
}

Search::Result Search::find_cause() {
  Choice cause;
  Choice suspects(suspicions_.size());
  std::iota(suspects.begin(), suspects.end(), 0);
  // The cause and the suspects together always fail. Each round finds the last suspect that this
  // needs, and clears all that come after it.
  do {
    if (cause.size() == max_cause_size) return {Result::End::too_large, cause};
    if (suspects.empty())
      return {cause.empty() ? Result::End::not_reproduced : Result::End::contradictory};
    const std::vector<double> weights = weigh(cause, suspects);
    const std::size_t length = shortest_failing_start(cause, suspects, weights);
    if (cause.empty() && length == suspects.size() && test({suspects})[0] == Resemblance::none)
      return {Result::End::not_reproduced};
    cause.push_back(suspects[length - 1]);
    suspects.resize(length - 1);
  } while (test({cause})[0] == Resemblance::none);
  return {Result::End::found, without_needless(cause)};
}

}  // namespace clpersona::tools
