#pragma once

// What all the threads of a launch share and do not change: its memory, constants and batches.

#include <deque>

#include "mockicd/engine/batch_run.hpp"
#include "mockicd/engine/linked_code.hpp"

namespace clpersona::mockicd::engine {

class LaunchPlan {
 public:
  /// Throws Unmodelled.
  LaunchPlan(const LinkedCode& code, const Kernel& translated, const Launch& given,
             const Settings& device_settings);

  const Kernel& kernel;
  const Launch& launch;
  const Settings& settings;

  /// Local and private regions have no `host` here, since each work-group has its own.
  std::vector<Region> regions;
  /// The index of each such region, and its offset in local memory or in a work-item's frame.
  std::vector<std::pair<std::uint32_t, std::uint64_t>> group_regions;
  std::uint64_t local_bytes = 0;
  std::uint64_t frame_bytes = 0;
  std::optional<AddressMap> addresses;
  Constants constants;

  Extent group_counts{};
  std::uint64_t group_count = 1;
  std::uint32_t max_items = 0;    ///< in a work-group
  std::uint32_t batch_lanes = 0;  ///< in each of a work-group's batches but the last

 private:
  struct Pointer {
    std::uint64_t address = 0;
    std::uint32_t region = no_region;
  };

  void count_groups();
  void choose_batch_lanes();
  Pointer add_region(const Region& region);
  Pointer add_group_region(std::string_view name, Space space, std::uint64_t address,
                           std::uint64_t size);
  std::vector<Pointer> add_arguments();
  std::uint64_t value_of(const code::Field& field, const std::vector<Pointer>& pointers) const;

  std::deque<std::string> argument_copies_;
};

}  // namespace clpersona::mockicd::engine
