#pragma once

// What a step's handler works on: the lanes of a batch, within their work-group.

#include <functional>

#include "mockicd/engine/core/lanes.hpp"
#include "mockicd/engine/core/region.hpp"
#include "mockicd/engine/core/settings.hpp"
#include "mockicd/engine/core/step.hpp"

namespace clpersona::mockicd::engine {

class AddressMap;
class Report;
class RaceDetector;

/// Thrown for what the engine cannot model. The text names the construct.
struct Unmodelled {
  /// One word for `what`. If it is empty, the name of the function that is being expanded is used.
  std::string feature;
  std::string what;
  code::Location location{};  ///< the engine fills it in
};

struct WorkGroup {
  /// An index that is out of range gives no_region.
  const Region& region(std::uint32_t index) const {
    return regions[index < regions.size() ? index : no_region];
  }

  /// Of a work-item, which is given by its linear local id.
  Extent local_id(std::uint32_t item) const;
  Extent global_id(std::uint32_t item) const;

  /// Appends printf's text, and returns whether the buffer had room for it.
  bool print(std::string_view text) const;

  const Launch& launch;
  const Settings& settings;
  const AddressMap& addresses;
  Report& report;
  RaceDetector* races = nullptr;  ///< only in a strict launch
  std::vector<Region> regions;
  std::uint64_t linear_id = 0;
  Extent id{};
  Extent size{};  ///< less than the launch's local size in the last group of an uneven range
  std::uint32_t item_count = 0;
  std::uint32_t sub_group_size = 0;  ///< never 0. The group's last sub-group may be smaller.
  /// For work-group functions to pass values across a barrier. They set its size.
  std::vector<std::uint64_t> exchange;
};

/// Work-items with adjacent linear local ids, which run together. In a kernel that calls
/// Emitter::gather_sub_group(), a batch starts with a sub-group and holds only whole ones.
struct Batch {
  /// The lanes of a register that holds a T.
  template <class T>
  Word<T>* lanes(Slot slot) const {
    return reinterpret_cast<Word<T>*>(registers + std::size_t{slot} * width);
  }
  /// The same, from the start of the window.
  template <class T>
  Word<T>* window(Slot slot) const {
    return lanes<T>(slot) + window_start;
  }
  template <class T>
  T get(Slot slot, std::uint32_t lane) const {
    return from_word<T>(lanes<T>(slot)[lane]);
  }
  template <class T>
  void set(Slot slot, std::uint32_t lane, T value) const {
    lanes<T>(slot)[lane] = to_word(value);
  }

  /// The region of the pointer that starts at this operand.
  const Region& region_of(const Step& step, std::size_t pointer, std::uint32_t lane) const {
    return group->region(get<std::uint32_t>(step.operand(pointer + 1), lane));
  }

  /// The host's address for an access to `size` bytes. If the access is not allowed, it is
  /// reported and the result is null: a read should then give 0, and a write do nothing.
  std::byte* access(const Step& step, std::uint32_t lane, const Region& region,
                    std::uint64_t address, std::uint64_t size, Access kind) const;

  /// The same, through the pointer that starts at this operand.
  std::byte* access(const Step& step, std::uint32_t lane, std::size_t pointer, std::uint64_t size,
                    Access kind) const {
    return access(step, lane, region_of(step, pointer, lane),
                  get<std::uint64_t>(step.operand(pointer), lane), size, kind);
  }

  /// Calls `message` only the first time for a problem, source line and `subject`.
  void report(const Step& step, std::uint32_t lane, Problem problem, std::string_view subject,
              const std::function<std::string()>& message) const;

  /// An atomic or volatile operation calls this once for its step, with the address of one lane.
  /// The scheduler recognises by it that lanes spin while they wait for others.
  void note_poll(std::uint64_t address, bool changed_memory);

  /// For a step that takes longer than others, so that the launch is still checked on in time.
  void count_bytes(std::uint64_t bytes) const {
    *steps_left -= static_cast<std::int64_t>(bytes / 512);
  }

  std::uint32_t* registers = nullptr;
  std::uint32_t width = 0;  ///< the lanes in a register
  Mask active;
  /// `active` again, for vectorised loops within the window: all bits of an active lane are set.
  alignas(64) std::array<std::uint32_t, max_lanes> enabled{};
  /// The whole chunks that hold the active lanes.
  std::uint32_t window_start = 0;
  std::uint32_t window_size = 0;
  WorkGroup* group = nullptr;
  std::uint32_t first_item = 0;  ///< the linear local id of lane 0
  std::uint32_t item_count = 0;
  std::uint32_t first_private = 0;  ///< which copy of the private variables lane 0 has
  /// For each dimension, `width` local ids.
  std::array<const std::uint32_t*, 3> local_ids{};

  std::array<std::uint64_t, 4> polled_addresses{};
  std::uint32_t idle_polls = 0;
  std::uint32_t polls = 0;
  std::int64_t* steps_left = nullptr;
};

}  // namespace clpersona::mockicd::engine
