#include "mockicd/engine/batch_run.hpp"

#include <algorithm>
#include <utility>

namespace clpersona::mockicd::engine {

BatchRun::BatchRun(const Kernel& kernel, const Constants& constants, std::uint32_t lane_count,
                   ThreadState& thread)
    : kernel_(kernel),
      thread_(thread),
      memory_(kernel.slot_count * round_up(lane_count, chunk_lanes) * sizeof(std::uint32_t)) {
  steps_left = &thread.steps_left;
  registers = reinterpret_cast<std::uint32_t*>(memory_.data());
  width = static_cast<std::uint32_t>(round_up(lane_count, chunk_lanes));
  for (const auto& [place, value] : constants) fill(place, value);
}

void BatchRun::fill(Place place, std::uint64_t value) {
  if (place.is_wide) {
    std::fill_n(lanes<std::uint64_t>(place.slot), width, value);
  } else {
    std::fill_n(lanes<std::uint32_t>(place.slot), width, static_cast<std::uint32_t>(value));
  }
}

void BatchRun::start() {
  live_ = Mask::first(item_count);
  ready_.push_back({kernel_.entry, live_});
  for (const Place place : kernel_.state) fill(place, 0);
  spinning_block_.reset();
  lagging_ = held_ = {};
  holding_polls_ = 0;
  polled_addresses = {};
  idle_polls = polls = 0;
}

[[gnu::flatten]] void BatchRun::run(bool may_split_sub_groups) {
  may_split_sub_groups_ = may_split_sub_groups;
  for (const Lanes& lanes : parked_) make_ready(lanes);
  parked_.clear();
  for (;;) {
    std::optional<Lanes> lanes;
    if (!ready_.empty()) {
      lanes = ready_.back();
      ready_.pop_back();
    } else if (!gathering_.empty()) {
      lanes = take_gathered();
      is_gathered_ = lanes.has_value();
    }
    if (!lanes) return;
    if (!(lanes->mask & held_).empty()) {
      held_ = {};
      holding_polls_ = 0;
    }
    while (run_block(*lanes)) {
    }
  }
}

void BatchRun::leave_barriers() {
  for (const Arrival& arrival : arrivals_) {
    make_ready({kernel_.edges[kernel_.blocks[arrival.block].edges.start].block, arrival.mask});
  }
  arrivals_.clear();
  lagging_ = {};
}

bool BatchRun::run_block(Lanes& lanes) {
  const std::uint32_t from = lanes.block;
  const Kernel::Block& block = kernel_.blocks[from];
  if (block.gathers_sub_groups && !std::exchange(is_gathered_, false) &&
      !(lagging_.empty() && gathering_.empty())) {
    wait_to_gather(lanes);
    return false;
  }
  activate(lanes.mask);
  run_steps(lanes.mask == live_ ? block.steps : block.masked_steps);
  thread_.steps_left -= block.steps.end - block.steps.start + 1;
  if (thread_.steps_left < 0) {
    thread_.steps_left += ThreadState::check_interval;
    thread_.check();
  }
  if (block.edges.start == block.edges.end) {
    live_ = live_ - lanes.mask;
    return false;
  }
  if (block.ends_in_barrier) {
    arrivals_.push_back({lanes, get<std::uint32_t>(block.selector.slot, lanes.mask.lowest())});
    return false;
  }
  has_tested_poll_ |= block.tests_poll;
  branch(block, lanes);
  if (lanes.block <= from && polls != 0 && park_if_spinning(lanes)) return false;
  if (ready_.empty() || lanes.block < ready_.back().block) return true;
  make_ready(lanes);
  return false;
}

/// Leaves in `lanes` those that go to the earliest block.
void BatchRun::branch(const Kernel::Block& block, Lanes& lanes) {
  const Kernel::Edge* const first = &kernel_.edges[block.edges.start];
  const std::uint32_t count = block.edges.end - block.edges.start;
  if (count > 2) return branch_many_ways(block, lanes);
  const Mask chosen = count == 1 ? lanes.mask : lanes.mask & selected(block, *first);
  if (chosen == lanes.mask || chosen.empty()) {
    const Kernel::Edge& edge = chosen.empty() ? first[1] : first[0];
    lanes.block = edge.block;
    return take_edge(edge, lanes.mask);
  }
  const std::size_t earlier = first[0].block <= first[1].block ? 0 : 1;
  const Mask later = earlier == 0 ? lanes.mask - chosen : chosen;
  take_edge(first[1 - earlier], later);
  make_ready({first[1 - earlier].block, later});
  lanes = {first[earlier].block, lanes.mask - later};
  take_edge(first[earlier], lanes.mask);
}

Mask BatchRun::selected(const Kernel::Block& block, const Kernel::Edge& edge) const {
  const auto equal = block.selector.is_wide ? masking_.wide_equal : masking_.narrow_equal;
  return equal(*this, block.selector.slot, edge.selected_by);
}

[[gnu::noinline]] void BatchRun::branch_many_ways(const Kernel::Block& block, Lanes& lanes) {
  const Kernel::Edge* const last = &kernel_.edges[block.edges.end - 1];
  // All edges are chosen before any is taken, because their moves may assign the selector.
  struct Choice {
    const Kernel::Edge* edge;
    std::array<std::uint64_t, 2> mask;
  };
  std::array<Choice, max_lanes> choices;
  std::size_t count = 0;
  Mask rest = lanes.mask;
  for (const Kernel::Edge* edge = &kernel_.edges[block.edges.start]; !rest.empty(); ++edge) {
    const Mask chosen = edge == last ? rest : rest & selected(block, *edge);
    if (!chosen.empty()) choices[count++] = {edge, chosen.words};
    rest = rest - chosen;
  }
  for (std::size_t index = 0; index < count; ++index) {
    Lanes next{choices[index].edge->block, {choices[index].mask}};
    take_edge(*choices[index].edge, next.mask);
    if (index == 0 || next.block < lanes.block) std::swap(next, lanes);
    if (index != 0) make_ready(next);
  }
}

void BatchRun::take_edge(const Kernel::Edge& edge, const Mask& mask) {
  if (edge.moves.start == edge.moves.end) return;
  activate(mask);
  masking_.move_all(*this, &kernel_.steps[edge.moves.start], edge.moves.end - edge.moves.start);
}

void BatchRun::run_steps(Range steps) {
  const Step* const end = kernel_.steps.data() + steps.end;
  const Step* step = kernel_.steps.data() + steps.start;
  try {
    for (; step != end; ++step) step->handler(*step, *this);
  } catch (Unmodelled& unmodelled) {
    unmodelled.location = step->location;
    throw;
  }
}

void BatchRun::activate(const Mask& mask) {
  if (mask == active) return;
  active = mask;
  window_start = static_cast<std::uint32_t>(in_whole_chunks(mask.lowest()));
  window_size =
      static_cast<std::uint32_t>(in_whole_chunks(mask.highest())) + chunk_lanes - window_start;
  masking_.expand(*this);
}

void BatchRun::make_ready(const Lanes& lanes) {
  auto place = ready_.end();
  while (place != ready_.begin() && std::prev(place)->block < lanes.block) --place;
  if (place != ready_.begin() && std::prev(place)->block == lanes.block) {
    std::prev(place)->mask = std::prev(place)->mask | lanes.mask;
  } else {
    ready_.insert(place, lanes);
  }
}

}  // namespace clpersona::mockicd::engine
