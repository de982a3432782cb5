#include "mockicd/engine/group_run.hpp"

#include <algorithm>

#include "mockicd/engine/core/race_detector.hpp"
#include "mockicd/engine/core/report.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::engine {

GroupRun::GroupRun(const LaunchPlan& plan, Report& report, RaceDetector* races, ThreadState& thread)
    : plan_(plan),
      thread_(thread),
      group_{plan.launch, plan.settings, *plan.addresses, report, races, plan.regions},
      local_memory_(plan.local_bytes),
      private_memory_(plan.frame_bytes * round_up(plan.max_items, plan.batch_lanes)) {
  for (const auto& [index, offset] : plan.group_regions) {
    Region& region = group_.regions[index];
    region.host = (region.space == Space::local ? local_memory_ : private_memory_).data() + offset;
  }
}

void GroupRun::start(std::uint64_t linear_id) {
  const Launch& launch = plan_.launch;
  group_.linear_id = linear_id;
  Extent size{};
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    group_.id[axis] = linear_id % plan_.group_counts[axis];
    linear_id /= plan_.group_counts[axis];
    size[axis] = std::min(launch.local_size[axis],
                          launch.global_size[axis] - group_.id[axis] * launch.local_size[axis]);
  }
  if (size != group_.size) {
    group_.size = size;
    group_.item_count = static_cast<std::uint32_t>(size[0] * size[1] * size[2]);
    group_.sub_group_size = launch.sub_group_size != 0 ? launch.sub_group_size : plan_.max_items;
    compute_local_ids();
  }
  clear_local_memory();
  next_item_ = 0;
  if (group_.races != nullptr) group_.races->start_group(group_);
}

void GroupRun::compute_local_ids() {
  for (auto& ids : local_ids_) ids.resize(group_.item_count + max_lanes);
  std::size_t item = 0;
  for (std::uint32_t z = 0; z < group_.size[2]; ++z) {
    for (std::uint32_t y = 0; y < group_.size[1]; ++y) {
      for (std::uint32_t x = 0; x < group_.size[0]; ++x, ++item) {
        local_ids_[0][item] = x;
        local_ids_[1][item] = y;
        local_ids_[2][item] = z;
      }
    }
  }
}

// What earlier work-items have left in memory would depend on the number of threads.

void GroupRun::clear_local_memory() const {
  for (const auto& [index, offset] : plan_.group_regions) {
    const Region& region = group_.regions[index];
    if (region.space == Space::local) local_memory_.clear(offset, region.written_end);
  }
}

void GroupRun::clear_private_memory(const BatchRun& batch) const {
  constexpr std::uint64_t small_frame = 512;
  const std::uint64_t frame = plan_.frame_bytes;
  const std::uint64_t start = batch.first_private * frame;
  if (frame <= small_frame) return private_memory_.clear(start, batch.item_count * frame);
  for (const auto& [index, offset] : plan_.group_regions) {
    const Region& region = group_.regions[index];
    if (region.space == Space::local || region.written_end == 0) continue;
    for (std::uint32_t lane = 0; lane < batch.item_count; ++lane) {
      private_memory_.clear(start + lane * frame + offset, region.written_end);
    }
  }
}

BatchRun& GroupRun::start_batch() {
  if (spare_.empty()) {
    const auto first_private = static_cast<std::uint32_t>(batches_.size()) * plan_.batch_lanes;
    spare_.push_back(
        &batches_.emplace_back(plan_.kernel, plan_.constants, plan_.batch_lanes, thread_));
    spare_.back()->first_private = first_private;
    spare_.back()->group = &group_;
  }
  BatchRun& batch = *spare_.back();
  spare_.pop_back();
  batch.first_item = next_item_;
  batch.item_count = std::min(plan_.batch_lanes, group_.item_count - next_item_);
  next_item_ += batch.item_count;
  for (std::size_t axis = 0; axis < local_ids_.size(); ++axis) {
    batch.local_ids[axis] = &local_ids_[axis][batch.first_item];
  }
  clear_private_memory(batch);
  batch.start();
  return batch;
}

bool GroupRun::run_batch(BatchRun& batch, bool may_split_sub_groups) {
  batch.run(may_split_sub_groups);
  if (batch.live().empty()) spare_.push_back(&batch);
  return batch.live().empty();
}

bool GroupRun::run(bool may_split_sub_groups) {
  for (;; may_split_sub_groups = false) {
    std::size_t kept = 0;
    for (BatchRun* batch : under_way_) {
      if (!run_batch(*batch, may_split_sub_groups)) under_way_[kept++] = batch;
    }
    under_way_.resize(kept);
    while (next_item_ < group_.item_count) {
      BatchRun& batch = start_batch();
      if (!run_batch(batch, false)) under_way_.push_back(&batch);
    }
    if (under_way_.empty()) break;
    if (std::ranges::any_of(under_way_, &BatchRun::is_spinning)) return false;
    pass_barrier();
  }
  if (group_.races != nullptr) group_.races->finish_group(group_);
  return true;
}

void GroupRun::pass_barrier() {
  if (plan_.settings.is_strict || !plan_.settings.open_results.barrier_ignores_returned)
    check_barrier();
  std::uint32_t flags = 0;
  for (BatchRun* batch : under_way_) {
    for (const BatchRun::Arrival& arrival : batch->arrivals()) flags |= arrival.flags;
    batch->leave_barriers();
  }
  if (group_.races != nullptr) group_.races->note_barrier(group_, flags);
}

void GroupRun::check_barrier() const {
  const BatchRun& first = *under_way_.front();
  const BatchRun::Arrival& reference = first.arrivals().front();
  std::uint32_t here = 0;
  std::uint32_t waiting = 0;
  for (const BatchRun* batch : under_way_) {
    for (const BatchRun::Arrival& arrival : batch->arrivals()) {
      waiting += arrival.mask.count();
      if (arrival.block == reference.block) here += arrival.mask.count();
    }
  }
  if ((plan_.settings.is_strict ? here : waiting) == group_.item_count) return;
  group_.report.add(group_, first.first_item + reference.mask.lowest(),
                    plan_.kernel.blocks[reference.block].barrier_location,
                    Problem::divergent_barrier, "", [&] {
                      return format(
                          "waits at a divergent barrier, which {} of the {} work-items of its "
                          "work-group reach: {} have returned, and {} wait at another barrier",
                          here, group_.item_count, group_.item_count - waiting, waiting - here);
                    });
}

bool GroupRun::holds_lanes() const {
  return std::ranges::any_of(under_way_, &BatchRun::holds_lanes);
}

std::uint64_t GroupRun::memory_bytes() const {
  const std::uint64_t register_bytes =
      plan_.kernel.slot_count * sizeof(std::uint32_t) * round_up(plan_.batch_lanes, chunk_lanes);
  return plan_.local_bytes + plan_.regions.size() * sizeof(Region) +
         batches_.size() *
             (sizeof(BatchRun) + register_bytes + plan_.frame_bytes * plan_.batch_lanes);
}

}  // namespace clpersona::mockicd::engine
