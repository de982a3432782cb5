#include "mockicd/engine/batch_run.hpp"

#include <algorithm>

#include "mockicd/engine/core/vectorised.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// Lanes are taken to spin after this many polls of the same addresses that change nothing, or
/// after far more polls of any kind. A loop that has spun once is recognised sooner.
constexpr std::uint32_t first_idle_polls = 1024;
constexpr std::uint32_t later_idle_polls = 4;
constexpr std::uint32_t first_polls = 1 << 15;
constexpr std::uint32_t later_polls = 256;

constexpr auto lane_bits = [] {
  std::array<std::uint32_t, chunk_lanes> bits{};
  for (std::uint32_t lane = 0; lane < chunk_lanes; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

void expand_mask(Batch& batch) {
  const Mask active = batch.active;
  const std::uint32_t width = batch.width;
  for (std::uint32_t start = 0; start < width; start += chunk_lanes) {
    const std::uint32_t bits = active.chunk(start);
    std::uint32_t* enabled = batch.enabled.data() + start;
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      enabled[lane] = (bits & lane_bits[lane]) != 0 ? UINT32_MAX : 0;
    }
  }
}

template <class T>
Mask lanes_equal_to(const Batch& batch, Slot slot, std::uint64_t value) {
  const auto wanted = static_cast<T>(value);
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  const std::uint32_t end = batch.window_start + batch.window_size;
  for (std::uint32_t start = batch.window_start; start < end; start += chunk_lanes) {
    const T* values = batch.lanes<T>(slot) + start;
    std::uint32_t bits = 0;
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      bits |= lane_bits[lane] & (values[lane] == wanted ? UINT32_MAX : 0);
    }
    (start < 64 ? low : high) |= std::uint64_t{bits} << start % 64;
  }
  return {{low, high}};
}

struct MaskFunctions {
  void (*expand)(Batch&) = vectorised<expand_mask>();
  Mask (*narrow_equal)(const Batch&, Slot,
                       std::uint64_t) = vectorised<lanes_equal_to<std::uint32_t>>();
  Mask (*wide_equal)(const Batch&, Slot,
                     std::uint64_t) = vectorised<lanes_equal_to<std::uint64_t>>();
};

const MaskFunctions& mask_functions() {
  static const MaskFunctions functions;
  return functions;
}

}  // namespace

BatchRun::BatchRun(const Kernel& kernel, const Constants& constants, std::uint32_t lane_count,
                   Pulse& pulse)
    : kernel_(kernel),
      pulse_(pulse),
      memory_(kernel.slot_count * round_up(lane_count, chunk_lanes) * sizeof(std::uint32_t)) {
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
  polled_addresses = {};
  idle_polls = polls = 0;
}

void BatchRun::run(bool may_split_sub_groups) {
  may_split_sub_groups_ = may_split_sub_groups;
  for (const Lanes& lanes : parked_) make_ready(lanes);
  parked_.clear();
  while (!ready_.empty()) {
    Lanes lanes = ready_.back();
    ready_.pop_back();
    while (run_block(lanes)) {
    }
  }
}

void BatchRun::leave_barriers() {
  for (const Arrival& arrival : arrivals_) {
    make_ready({kernel_.edges[kernel_.blocks[arrival.block].edges.start].block, arrival.mask});
  }
  arrivals_.clear();
  idle_polls = polls = 0;
}

bool BatchRun::run_block(Lanes& lanes) {
  const std::uint32_t from = lanes.block;
  const Kernel::Block& block = kernel_.blocks[from];
  if (block.gathers_sub_groups && !parked_.empty()) {
    Mask incomplete;
    for (const Lanes& parked : parked_) incomplete = incomplete | sub_groups_of(parked.mask);
    if (!(lanes.mask & incomplete).empty()) parked_.push_back({from, lanes.mask & incomplete});
    lanes.mask = lanes.mask - incomplete;
    if (lanes.mask.empty()) return false;
  }
  activate(lanes.mask);
  run_steps(lanes.mask == live_ ? block.steps : block.masked_steps);
  pulse_.steps_left -= block.steps.end - block.steps.start + 1;
  if (pulse_.steps_left < 0) {
    pulse_.steps_left = Pulse::interval;
    pulse_.check();
  }
  if (block.edges.start == block.edges.end) {
    live_ = live_ - lanes.mask;
    return false;
  }
  if (block.ends_in_barrier) {
    arrivals_.push_back({lanes, get<std::uint32_t>(block.selector.slot, lanes.mask.lowest())});
    return false;
  }
  branch(block, lanes);
  if (lanes.block <= from && polls != 0 && park_if_spinning(lanes)) return false;
  if (ready_.empty() || lanes.block < ready_.back().block) return true;
  make_ready(lanes);
  return false;
}

/// Leaves in `lanes` those that go to the earliest block.
void BatchRun::branch(const Kernel::Block& block, Lanes& lanes) {
  const Kernel::Edge* const last = &kernel_.edges[block.edges.end - 1];
  const auto equal =
      block.selector.is_wide ? mask_functions().wide_equal : mask_functions().narrow_equal;
  // All edges are chosen before any is taken, because their moves may assign the selector.
  struct Choice {
    const Kernel::Edge* edge;
    std::array<std::uint64_t, 2> mask;
  };
  std::array<Choice, max_lanes> choices;
  std::size_t count = 0;
  Mask rest = lanes.mask;
  for (const Kernel::Edge* edge = &kernel_.edges[block.edges.start]; !rest.empty(); ++edge) {
    const Mask chosen =
        edge == last ? rest : rest & equal(*this, block.selector.slot, edge->selected_by);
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
  run_steps(edge.moves);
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
  mask_functions().expand(*this);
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

bool BatchRun::park_if_spinning(const Lanes& lanes) {
  const bool has_spun = spinning_block_ == lanes.block;
  if (idle_polls < (has_spun ? later_idle_polls : first_idle_polls) &&
      polls < (has_spun ? later_polls : first_polls)) {
    return false;
  }
  spinning_block_ = lanes.block;
  idle_polls = polls = 0;
  parked_.push_back(lanes);
  if (may_split_sub_groups_) return true;
  const Mask held = sub_groups_of(lanes.mask);
  for (Lanes& other : ready_) {
    if (!(other.mask & held).empty()) parked_.push_back({other.block, other.mask & held});
    other.mask = other.mask - held;
  }
  std::erase_if(ready_, [](const Lanes& other) { return other.mask.empty(); });
  return true;
}

Mask BatchRun::sub_groups_of(const Mask& mask) const {
  const std::uint32_t size = group->launch.sub_group_size;
  if (size == 0 && !kernel_.needs.gathers_sub_groups) return mask;
  if (size == 0 || size >= max_lanes) return live_;
  Mask all;
  for (Mask rest = mask; !rest.empty(); rest = rest - all) {
    const std::uint32_t start = rest.lowest() / size * size;
    all = all | Mask::range(start, std::min(start + size, max_lanes));
  }
  return all;
}

}  // namespace clpersona::mockicd::engine
