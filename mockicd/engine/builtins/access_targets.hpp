#pragma once

// Checks all the lanes of a load or a store at once, and finds the pattern of their addresses.

#include <algorithm>

#include "mockicd/engine/core/batch.hpp"

namespace clpersona::mockicd::engine {

/// A step's operands are an AddressForm's base, then its index if it has one, then what is stored.
struct AccessShape {
  std::uint64_t address(const Step& step, const Batch& batch, std::uint32_t lane) const {
    const std::uint64_t start = batch.get<std::uint64_t>(step.operand(0), lane) + displacement;
    if (index == Scalar::none) return start;
    const Slot slot = step.operand(2);
    if (index == Scalar::i64) return start + batch.get<std::uint64_t>(slot, lane) * scale;
    const std::int64_t narrow = index == Scalar::i32
                                    ? std::int64_t{batch.get<std::int32_t>(slot, lane)}
                                    : std::int64_t{batch.get<std::uint32_t>(slot, lane)};
    return start + static_cast<std::uint64_t>(narrow * scale);
  }

  std::uint64_t displacement;
  std::uint32_t scale;  ///< at most INT32_MAX; 1 without an index
  Scalar index;         ///< i32, u32, i64 or none
  std::uint8_t count;   ///< of components
  bool is_volatile;
  bool first_store_wins;
};

/// Where the active lanes' accesses are on the host.
class AccessTargets {
 public:
  /// Returns false unless all lanes may access `size` bytes of one region, and nothing has to be
  /// told of them.
  bool find(const Step& step, const Batch& batch, const AccessShape& shape, std::uint32_t size,
            Access kind) {
    first = batch.active.lowest();
    last = batch.active.highest();
    const Region& region = batch.region_of(step, 0, first);
    if (size > region.size || (kind == Access::write && !region.is_writable) ||
        (batch.group->races != nullptr &&
         (region.space == Space::global || region.space == Space::local))) {
      return false;
    }
    if (shape.index == Scalar::none) {
      if (!is_linear(batch, batch.lanes<std::uint32_t>(step.operand(1)), 0) ||
          !narrow(batch, step.operand(0))) {
        return false;
      }
    } else if (shape.index == Scalar::i64) {
      if (!narrow(batch, step.operand(2))) return false;
    } else {
      indices = batch.lanes<std::uint32_t>(step.operand(2));
    }
    const std::uint64_t offset = shape.address(step, batch, first) - region.address;
    if (offset > region.size - size) return false;
    start = region.host + (batch.first_private + first) * region.lane_stride + offset;
    scale = shape.scale;
    lane_stride = static_cast<std::int64_t>(region.lane_stride);

    const std::int64_t first_index = index_of(first);
    const std::int64_t pitch = batch.active.has((first + 1) % max_lanes) && first != last
                                   ? index_of(first + 1) - first_index
                                   : 0;
    std::int64_t lowest = std::min(first_index, index_of(last));
    std::int64_t highest = std::max(first_index, index_of(last));
    has_stride = index_of(last) == first_index + pitch * (last - first) &&
                 is_linear(batch, indices, static_cast<std::uint32_t>(pitch));
    if (has_stride) {
      stride = pitch * scale + lane_stride;
    } else {
      find_extremes(batch, lowest, highest);
    }
    if (shape.index == Scalar::u32 && lowest < 0) return false;
    const auto before = static_cast<std::uint64_t>((first_index - lowest) * scale);
    const auto after = static_cast<std::uint64_t>((highest - first_index) * scale);
    if (before > offset || after > region.size - size - offset) return false;
    if (kind == Access::write) {
      region.written_end = std::max(region.written_end, offset + after + size);
    }
    return true;
  }

  std::int64_t index_of(std::size_t lane) const { return static_cast<std::int32_t>(indices[lane]); }

  /// A lane's distance from `start`.
  std::int64_t distance(std::uint32_t lane) const {
    return (index_of(lane) - index_of(first)) * scale + (lane - first) * lane_stride;
  }

  std::uint32_t first;  ///< of the active lanes
  std::uint32_t last;
  std::byte* start;  ///< the first lane's place
  bool has_stride;   ///< each lane is `stride` bytes after the one before
  std::int64_t stride;
  std::int64_t scale;
  std::int64_t lane_stride;
  const std::uint32_t* indices;

 private:
  /// Whether each active lane's value is `pitch` more than that of the lane before.
  bool is_linear(const Batch& batch, const std::uint32_t* lanes, std::uint32_t pitch) const {
    const std::uint32_t* values = lanes + batch.window_start;
    const std::uint32_t* enabled = batch.enabled.data() + batch.window_start;
    const std::size_t end = in_whole_chunks(batch.window_size);
    // This is the engine's hottest loop, and GCC does not always vectorise its plain form.
    using Eight [[gnu::vector_size(32)]] = std::uint32_t;
    Eight expected = (Eight{0, 1, 2, 3, 4, 5, 6, 7} + batch.window_start - first) * pitch;
    expected += lanes[first];
    Eight misfits{};
#pragma GCC unroll 2
    for (std::size_t lane = 0; lane < end; lane += 8, expected += 8 * pitch) {
      Eight actual;
      Eight counted;
      std::memcpy(&actual, values + lane, sizeof actual);
      std::memcpy(&counted, enabled + lane, sizeof counted);
      misfits |= (actual ^ expected) & counted;
    }
    using Four [[gnu::vector_size(32)]] = std::uint64_t;
    const auto words = reinterpret_cast<Four>(misfits);
    return (words[0] | words[1] | words[2] | words[3]) == 0;
  }

  /// Takes the lanes' differences from the first as their indices, if 32 bits hold them.
  bool narrow(const Batch& batch, Slot slot) {
    const std::uint64_t origin = batch.get<std::uint64_t>(slot, first) + INT32_MIN;
    const std::uint64_t* __restrict values = batch.window<std::uint64_t>(slot);
    const std::uint32_t* __restrict enabled = batch.enabled.data() + batch.window_start;
    std::uint32_t* __restrict differences = narrowed_ + batch.window_start;
    const std::size_t end = in_whole_chunks(batch.window_size);
    std::uint32_t misfits = 0;
    for (std::size_t lane = 0; lane < end; ++lane) {
      const std::uint64_t biased = values[lane] - origin;
      differences[lane] = static_cast<std::uint32_t>(biased) ^ 0x8000'0000;
      misfits |= static_cast<std::uint32_t>(biased >> 32) & enabled[lane];
    }
    indices = narrowed_;
    return misfits == 0;
  }

  void find_extremes(const Batch& batch, std::int64_t& lowest, std::int64_t& highest) const {
    const std::uint32_t* values = indices + batch.window_start;
    const std::uint32_t* enabled = batch.enabled.data() + batch.window_start;
    const std::size_t end = in_whole_chunks(batch.window_size);
    const std::uint32_t harmless = indices[first];
    std::int32_t low = INT32_MAX;
    std::int32_t high = INT32_MIN;
    for (std::size_t lane = 0; lane < end; ++lane) {
      const auto index =
          static_cast<std::int32_t>(((values[lane] ^ harmless) & enabled[lane]) ^ harmless);
      low = std::min(low, index);
      high = std::max(high, index);
    }
    lowest = low;
    highest = high;
  }

  alignas(64) std::uint32_t narrowed_[max_lanes];
};

}  // namespace clpersona::mockicd::engine
