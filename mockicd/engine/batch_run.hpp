#pragma once

// Runs the lanes of one batch through a kernel's blocks.

#include "mockicd/engine/core/batch.hpp"
#include "mockicd/engine/core/pages.hpp"
#include "mockicd/engine/kernel.hpp"
#include "mockicd/engine/masking.hpp"

namespace clpersona::mockicd::engine {

/// Calls `check` whenever a thread has run another `interval` steps.
struct Pulse {
  static constexpr std::int64_t interval = 1 << 13;

  std::function<void()> check;
  std::int64_t steps_left = interval;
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
           Pulse& pulse);

  /// Puts `item_count` lanes at the kernel's entry.
  void start();

  /// Runs until every lane has ended, is at a barrier, or spins. Lanes that spin keep the rest of
  /// their sub-group waiting, unless `may_split_sub_groups`.
  void run(bool may_split_sub_groups);

  void leave_barriers();

  const Mask& live() const { return live_; }
  bool is_spinning() const { return !parked_.empty(); }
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
  bool park_if_spinning(const Lanes& lanes);
  bool lets_others_run(const Lanes& spinning, const Mask& held, bool is_idle);
  Mask sub_groups_of(const Mask& mask) const;
  void fill(Place place, std::uint64_t value);

  const Kernel& kernel_;
  Pulse& pulse_;
  const Masking masking_ = masking();
  const Pages memory_;
  Mask live_;
  std::vector<Lanes> ready_;  ///< the earliest block is last
  std::vector<Lanes> parked_;
  std::vector<Arrival> arrivals_;
  std::optional<std::uint32_t> spinning_block_;
  std::uint32_t starving_turns_ = 0;
  bool may_split_sub_groups_ = false;
};

}  // namespace clpersona::mockicd::engine
