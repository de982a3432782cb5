#pragma once

// Finds data races and reads of unwritten local memory. A strict launch has one, and one thread.

#include <memory>

#include "mockicd/engine/core/batch.hpp"

namespace clpersona::mockicd::engine {

// The bits of cl_mem_fence_flags.
inline constexpr std::uint32_t local_fence = 1;
inline constexpr std::uint32_t global_fence = 2;
inline constexpr std::uint32_t image_fence = 4;

class RaceDetector {
 public:
  RaceDetector();
  ~RaceDetector();

  /// Several groups are under way at once only if one spins. Their objects are reused.
  void start_group(const WorkGroup& group);
  void finish_group(const WorkGroup& group);

  /// For every access to global or local memory that is within its bounds.
  void note_access(const Batch& batch, const Step& step, std::uint32_t lane, const Region& region,
                   std::uint64_t offset, std::uint64_t size, Access kind);

  /// When the group's work-items leave a barrier. `flags` is a cl_mem_fence_flags.
  void note_barrier(const WorkGroup& group, std::uint32_t flags);
  /// The same for the sub-groups of the active lanes.
  void note_sub_group_barrier(const Batch& batch, std::uint32_t flags);

  /// The group's next atomic write publishes the accesses that were made before now. Its next
  /// barrier does so for the memory that `flags` names.
  void note_fence(const WorkGroup& group, std::uint32_t flags);
  /// Follows note_access(). A write publishes, and a read receives what has been published.
  void note_atomic(const WorkGroup& group, Space space, bool reads, bool writes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clpersona::mockicd::engine
