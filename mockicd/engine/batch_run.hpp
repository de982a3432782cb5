#pragma once

// Runs the lanes of one batch through a kernel's blocks.

#include <set>

#include "mockicd/engine/core/batch.hpp"
#include "mockicd/engine/core/pages.hpp"
#include "mockicd/engine/kernel.hpp"
#include "mockicd/engine/masking.hpp"

namespace clpersona::mockicd::engine {

/// What the batches of one thread share.
struct ThreadState {
  static constexpr std::int64_t check_interval = 1 << 13;

  /// It is called whenever the thread has run another `check_interval` steps.
  std::function<void()> check;
  std::int64_t steps_left = check_interval;
  /// The loops in which lanes have been found to wait for their own sub-group.
  std::set<std::uint32_t> splitting_blocks;
};

using Constants = std::vector<std::pair<Place, std::uint64_t>>;

class BatchRun : public Batch {
 public:
  struct Lanes {
    std::uint32_t block = 0;
    Mask mask;
  };

  /// Lanes that have reached the barrier at the end of a block.
  struct Arrival : Lanes {
    std::uint32_t flags = 0;
  };

  BatchRun(const Kernel& kernel, const Constants& constants, std::uint32_t lane_count,
           ThreadState& thread);

  /// Puts `item_count` lanes at the kernel's entry.
  void start();

  /// Runs until every lane has ended, is at a barrier, or spins. Lanes that spin keep the rest of
  /// their sub-group waiting, unless `may_split_sub_groups`.
  void run(bool may_split_sub_groups);

  void leave_barriers();

  const Mask& live() const { return live_; }
  bool is_spinning() const { return !parked_.empty(); }
  /// Whether spinning lanes keep others of their sub-group waiting.
  bool holds_lanes() const { return !held_.empty(); }
  const std::vector<Arrival>& arrivals() const { return arrivals_; }

 private:
  /// Returns whether `lanes` now holds the earliest lanes, which should run next.
  bool run_block(Lanes& lanes);
  void branch(const Kernel::Block& block, Lanes& lanes);
  void branch_many_ways(const Kernel::Block& block, Lanes& lanes);
  Mask selected(const Kernel::Block& block, const Kernel::Edge& edge) const;
  void take_edge(const Kernel::Edge& edge, const Mask& mask);
  void run_steps(Range steps);
  void activate(const Mask& mask);
  void make_ready(const Lanes& lanes);
  void fill(Place place, std::uint64_t value);

  // In batch_waiting.cpp
  bool park_if_spinning(const Lanes& lanes);
  void hold(const Mask& mask);
  bool waits_for_own_sub_group(const Lanes& spinning, bool is_idle);
  void wait_to_gather(const Lanes& lanes);
  std::optional<Lanes> take_gathered();
  Mask sub_groups_of(const Mask& mask) const;

  const Kernel& kernel_;
  ThreadState& thread_;
  const Masking masking_ = masking();
  const Pages memory_;
  Mask live_;
  std::vector<Lanes> ready_;  ///< the earliest block is last
  std::vector<Arrival> arrivals_;

  std::vector<Lanes> parked_;
  std::optional<std::uint32_t> spinning_block_;
  bool has_tested_poll_ = false;  ///< since lanes were last parked
  Mask held_;                     ///< parked only because others of their sub-group spin
  std::uint64_t holding_polls_ = 0;
  Mask lagging_;  ///< left behind when their sub-group was split
  /// After a split, lanes wait here before a sub-group function until no others can run.
  std::vector<Lanes> gathering_;
  std::uint32_t gathering_turns_ = 0;
  bool is_gathered_ = false;  ///< the running lanes have just left `gathering_`
  bool may_split_sub_groups_ = false;
};

}  // namespace clpersona::mockicd::engine
