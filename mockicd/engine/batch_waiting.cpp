// The part of BatchRun for lanes that spin. They are parked, which lets other sub-groups and other
// work-groups run and changes no result. The rest of their own sub-group is held back with them,
// until it seems certain that they wait for it. Only then is the sub-group split.

#include <algorithm>

#include "mockicd/engine/batch_run.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// Lanes are parked after this many polls of the same addresses that change nothing, or after far
/// more polls of any kind. A loop that has spun once is recognised sooner.
constexpr std::uint32_t first_idle_polls = 1024;
constexpr std::uint32_t later_idle_polls = 4;
constexpr std::uint32_t first_polls = 1 << 15;
constexpr std::uint32_t later_polls = 256;
/// A loop that branches on idle polls is a wait. Any other splits its sub-group only after this
/// many polls, of which each idle one counts for several.
constexpr std::uint32_t max_holding_polls = 1 << 22;
constexpr std::uint32_t idle_poll_weight = 16;
/// A sub-group function runs without the spinning lanes after this many turns, since its own lanes
/// may be the ones that hold their lock.
constexpr std::uint32_t max_gathering_turns = 1 << 18;

}  // namespace

bool BatchRun::park_if_spinning(const Lanes& lanes) {
  const bool has_spun = spinning_block_ == lanes.block;
  const bool is_idle = idle_polls >= (has_spun ? later_idle_polls : first_idle_polls);
  if (!is_idle && polls < (has_spun ? later_polls : first_polls)) return false;
  spinning_block_ = lanes.block;
  parked_.push_back(lanes);
  Mask others;
  for (const Lanes& other : ready_) others = others | other.mask;
  others = others & sub_groups_of(lanes.mask);
  if (!others.empty() && may_split_sub_groups_ && waits_for_own_sub_group(lanes, is_idle)) {
    lagging_ = lagging_ | lanes.mask;
  } else {
    hold(others);
  }
  idle_polls = polls = 0;
  has_tested_poll_ = false;
  return true;
}

void BatchRun::hold(const Mask& mask) {
  held_ = held_ | mask;
  for (Lanes& other : ready_) {
    if (!(other.mask & mask).empty()) parked_.push_back({other.block, other.mask & mask});
    other.mask = other.mask - mask;
  }
  std::erase_if(ready_, [](const Lanes& other) { return other.mask.empty(); });
}

/// Where the device would hang, the engine says so and goes on.
bool BatchRun::waits_for_own_sub_group(const Lanes& spinning, bool is_idle) {
  const bool are_independent = group->settings.open_results.lanes_progress_independently;
  if (are_independent && is_idle && has_tested_poll_) return true;
  if (thread_.splitting_blocks.contains(spinning.block)) return true;
  holding_polls_ += is_idle ? idle_poll_weight * idle_polls : polls;
  if (holding_polls_ < max_holding_polls) return false;
  thread_.splitting_blocks.insert(spinning.block);
  if (is_idle && !are_independent) {
    const Range steps = kernel_.blocks[spinning.block].steps;
    report(steps.start != steps.end ? kernel_.steps[steps.start] : Step{}, spinning.mask.lowest(),
           Problem::starvation, "starvation", [] {
             return "spins while others of its sub-group cannot run, which hangs this device";
           });
  }
  return true;
}

void BatchRun::wait_to_gather(const Lanes& lanes) {
  const auto same = std::ranges::find(gathering_, lanes.block, &Lanes::block);
  if (same == gathering_.end()) return gathering_.push_back(lanes);
  same->mask = same->mask | lanes.mask;
}

/// The lanes that have spun go first, because the others may have gone round a loop meanwhile.
std::optional<BatchRun::Lanes> BatchRun::take_gathered() {
  Mask incomplete;
  if (!may_split_sub_groups_ || ++gathering_turns_ < max_gathering_turns) {
    for (const Lanes& parked : parked_) incomplete = incomplete | sub_groups_of(parked.mask);
  }
  const auto next = std::ranges::min_element(gathering_, {}, [&](const Lanes& each) {
    const Mask free = each.mask - incomplete;
    return std::tuple(free.empty(), (free & lagging_).empty(), each.block);
  });
  const Lanes lanes{next->block, next->mask - incomplete};
  if (lanes.mask.empty()) return std::nullopt;
  next->mask = next->mask - lanes.mask;
  if (next->mask.empty()) gathering_.erase(next);
  lagging_ = lagging_ - (lanes.mask - sub_groups_of(live_ - lanes.mask));
  gathering_turns_ = 0;
  return lanes;
}

Mask BatchRun::sub_groups_of(const Mask& mask) const {
  const std::uint32_t size = group->launch.sub_group_size;
  if (mask.empty() || (size == 0 && !kernel_.needs.gathers_sub_groups)) return mask;
  if (size == 0 || size >= max_lanes) return live_;
  Mask all;
  for (Mask rest = mask; !rest.empty(); rest = rest - all) {
    const std::uint32_t start = rest.lowest() / size * size;
    all = all | Mask::range(start, std::min(start + size, max_lanes));
  }
  return all;
}

}  // namespace clpersona::mockicd::engine
