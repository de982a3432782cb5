#pragma once

// Runs one work-group at a time: its batches in turn, from barrier to barrier.

#include "mockicd/engine/launch_plan.hpp"

namespace clpersona::mockicd::engine {

class GroupRun {
 public:
  /// `races` may be null.
  GroupRun(const LaunchPlan& plan, Report& report, RaceDetector* races, ThreadState& thread);

  void start(std::uint64_t linear_id);

  /// Returns whether the group has ended. If not, some of its lanes spin, and it must run again.
  bool run(bool may_split_sub_groups);

  bool holds_lanes() const;

  /// Roughly what it takes to keep this group under way.
  std::uint64_t memory_bytes() const;

 private:
  void compute_local_ids();
  void clear_local_memory() const;
  void clear_private_memory(const BatchRun& batch) const;
  BatchRun& start_batch();
  /// Returns whether the batch has ended, and can be used again.
  bool run_batch(BatchRun& batch, bool may_split_sub_groups);
  void pass_barrier();
  void check_barrier() const;

  const LaunchPlan& plan_;
  ThreadState& thread_;
  WorkGroup group_;
  const Pages local_memory_;
  const Pages private_memory_;
  std::array<std::vector<std::uint32_t>, 3> local_ids_;
  std::deque<BatchRun> batches_;
  std::vector<BatchRun*> spare_;
  std::vector<BatchRun*> under_way_;
  std::uint32_t next_item_ = 0;
};

}  // namespace clpersona::mockicd::engine
