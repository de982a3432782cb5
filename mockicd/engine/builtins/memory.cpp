// Loads and stores. Each first checks all of its lanes at once, and goes lane by lane only if they
// use different regions, or if one of them must be reported.

#include <algorithm>

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// A step's operands are an AddressForm's base, then its index if it has one, then what is stored.
struct Shape {
  std::uint64_t displacement;
  std::uint32_t scale;  ///< 0 without an index
  std::uint8_t count;   ///< of components
  bool is_index_signed;
  bool is_volatile;
};

std::uint64_t address_of(const Step& step, const Batch& batch, const Shape& shape,
                         std::uint32_t lane) {
  const std::uint64_t start = batch.get<std::uint64_t>(step.operand(0), lane) + shape.displacement;
  if (shape.scale == 0) return start;
  const auto index = batch.get<std::uint32_t>(step.operand(2), lane);
  return start + (shape.is_index_signed ? std::int64_t{static_cast<std::int32_t>(index)}
                                        : std::int64_t{index}) *
                     std::uint64_t{shape.scale};
}

/// Where the active lanes' accesses are, once all of them are known to be allowed.
struct Targets {
  enum class Pattern : std::uint8_t { same, adjacent, scattered };

  std::byte* at(std::uint32_t lane) const {
    return host + (offset + std::uint64_t{indices[lane]} * scale + lane * lane_stride);
  }

  std::byte* host;
  std::uint64_t offset;  ///< may have wrapped around
  const std::uint32_t* indices;
  std::uint64_t scale;
  std::uint64_t lane_stride;
  Pattern pattern;
};

/// Turns the addresses into offsets in the region. Returns false if a lane has another region, or
/// an offset that 32 bits do not hold.
bool narrow_addresses(const Step& step, const Batch& batch, std::uint32_t region,
                      std::uint64_t origin, std::uint32_t* __restrict offsets) {
  const std::uint64_t* addresses = batch.window<std::uint64_t>(step.operand(0));
  const std::uint32_t* regions = batch.window<std::uint32_t>(step.operand(1));
  const std::uint32_t* enabled = batch.enabled.data() + batch.window_start;
  const std::size_t end = in_whole_chunks(batch.window_size);
  std::uint32_t misfits = 0;
  for (std::size_t lane = 0; lane < end; ++lane) {
    const std::uint64_t offset = addresses[lane] - origin;
    offsets[lane] = static_cast<std::uint32_t>(offset);
    misfits |=
        (static_cast<std::uint32_t>(offset >> 32) | (regions[lane] ^ region)) & enabled[lane];
  }
  return misfits == 0;
}

/// Returns false unless every active index is from `lowest` to `lowest` + `span`. Neighbouring
/// lanes' elements are adjacent if their indices differ by `pitch`.
bool classify(const Batch& batch, std::uint32_t lowest, std::uint32_t span, std::uint32_t pitch,
              Targets& targets) {
  const std::uint32_t first_lane = batch.active.lowest();
  const std::uint32_t first = targets.indices[first_lane];
  const std::uint32_t* indices = targets.indices + batch.window_start;
  const std::uint32_t* enabled = batch.enabled.data() + batch.window_start;
  const std::size_t end = in_whole_chunks(batch.window_size);
  std::uint32_t expected = first - (first_lane - batch.window_start) * pitch;
  std::uint32_t flags = 0;
  for (std::size_t lane = 0; lane < end; ++lane, expected += pitch) {
    const std::uint32_t index = indices[lane];
    flags |= ((index - lowest > span ? 1U : 0U) | (index != first ? 2U : 0U) |
              (index != expected ? 4U : 0U)) &
             enabled[lane];
  }
  using enum Targets::Pattern;
  targets.pattern = targets.lane_stride != 0 ? scattered
                    : (flags & 2) == 0       ? same
                    : (flags & 4) == 0       ? adjacent
                                             : scattered;
  return (flags & 1) == 0;
}

/// `offsets` is room for a register.
bool find_targets(const Step& step, const Batch& batch, const Shape& shape, std::uint32_t size,
                  Access kind, std::uint32_t* offsets, Targets& targets) {
  const std::uint32_t first_lane = batch.active.lowest();
  const auto region_index = batch.get<std::uint32_t>(step.operand(1), first_lane);
  const Region& region = batch.group->region(region_index);
  if (size > region.size || (kind == Access::write && !region.is_writable) ||
      (batch.group->races != nullptr &&
       (region.space == Space::global || region.space == Space::local))) {
    return false;
  }
  const std::uint64_t last_offset = region.size - size;
  targets = {region.host + batch.first_private * region.lane_stride, 0, offsets, 1,
             region.lane_stride};
  if (shape.scale == 0) {
    return narrow_addresses(step, batch, region_index, region.address - shape.displacement,
                            offsets + batch.window_start) &&
           classify(batch, 0,
                    static_cast<std::uint32_t>(std::min<std::uint64_t>(last_offset, INT32_MAX)),
                    size, targets);
  }
  targets.offset =
      batch.get<std::uint64_t>(step.operand(0), first_lane) + shape.displacement - region.address;
  targets.indices = batch.lanes<std::uint32_t>(step.operand(2));
  targets.scale = shape.scale;
  // Only indices from 0 to INT32_MAX pass, so their sign does not matter. a[i - 1] starts before a.
  const auto divided = [&](std::uint64_t bytes) {
    return std::has_single_bit(shape.scale) ? bytes >> std::countr_zero(shape.scale)
                                            : bytes / shape.scale;
  };
  const bool starts_before = 0 - targets.offset - 1 < INT32_MAX;
  if (!starts_before && targets.offset > last_offset) return false;
  const std::uint64_t lowest = starts_before ? divided(shape.scale - 1 - targets.offset) : 0;
  const std::uint64_t highest =
      std::min<std::uint64_t>(divided(last_offset - targets.offset), INT32_MAX);
  return lowest <= highest && classify(batch, static_cast<std::uint32_t>(lowest),
                                       static_cast<std::uint32_t>(highest - lowest),
                                       shape.scale == size ? 1 : 0, targets);
}

template <class T>
T read_at(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void write_at(std::byte* place, Word<T> word) {
  const auto value = static_cast<T>(word);
  std::memcpy(place, &value, sizeof value);
}

template <class T, Access kind>
void transfer(std::byte* place, Word<T>& word) {
  if constexpr (kind == Access::read) {
    word = read_at<T>(place);
  } else {
    write_at<T>(place, word);
  }
}

template <Access kind>
Slot data_slot(const Step& step, const Shape& shape, std::size_t component) {
  return kind == Access::read ? step.result(component)
                              : step.operand((shape.scale != 0 ? 3 : 2) + component);
}

template <class T, Access kind>
[[gnu::noinline]] void access_each_lane(const Step& step, Batch& batch) {
  const auto shape = step.unpack<Shape>();
  for (const std::uint32_t lane : batch.active) {
    std::byte* place =
        batch.access(step, lane, batch.region_of(step, 0, lane),
                     address_of(step, batch, shape, lane), shape.count * sizeof(T), kind);
    for (std::size_t component = 0; component < shape.count; ++component) {
      Word<T>& word = batch.lanes<T>(data_slot<kind>(step, shape, component))[lane];
      if (place != nullptr) {
        transfer<T, kind>(place + component * sizeof(T), word);
      } else if (kind == Access::read) {
        word = 0;
      }
    }
  }
}

template <class T, Access kind>
void transfer_adjacent(std::byte* __restrict place, Word<T>* __restrict words, std::size_t count) {
  const std::size_t whole = in_whole_chunks(count);
  for (std::size_t lane = 0; lane < whole; ++lane)
    transfer<T, kind>(place + lane * sizeof(T), words[lane]);
  for (std::size_t lane = whole; lane < count; ++lane)
    transfer<T, kind>(place + lane * sizeof(T), words[lane]);
}

template <class T, Access kind>
void access(const Step& step, Batch& batch) {
  const auto shape = step.unpack<Shape>();
  const Mask active = batch.active;
  const std::uint32_t first = active.lowest();
  if (shape.is_volatile)
    batch.note_poll(address_of(step, batch, shape, first), kind == Access::write);
  alignas(64) std::uint32_t offsets[max_lanes];
  Targets found;
  if (!find_targets(step, batch, shape, shape.count * sizeof(T), kind, offsets, found)) {
    return access_each_lane<T, kind>(step, batch);
  }
  const std::uint32_t end = active.highest() + 1;
  const bool is_dense = active.count() == end - first;
  for (std::size_t component = 0; component < shape.count; ++component) {
    Targets targets = found;
    targets.offset += component * sizeof(T);
    Word<T>* words = batch.lanes<T>(data_slot<kind>(step, shape, component));
    if (kind == Access::read && targets.pattern == Targets::Pattern::same) {
      std::fill_n(words + batch.window_start, in_whole_chunks(batch.window_size),
                  read_at<T>(targets.at(first)));
    } else if (is_dense && targets.pattern == Targets::Pattern::adjacent && shape.count == 1) {
      transfer_adjacent<T, kind>(targets.at(first), words + first, end - first);
    } else if (is_dense) {
#pragma GCC unroll 4
      for (std::uint32_t lane = first; lane < end; ++lane)
        transfer<T, kind>(targets.at(lane), words[lane]);
    } else {
      for (const std::uint32_t lane : active) transfer<T, kind>(targets.at(lane), words[lane]);
    }
  }
}

template <Access kind, bool is_volatile>
Value load_or_store(Emitter& emit, const Call& call) {
  const Type type = kind == Access::read ? call.result : call[1].type;
  require(!type.is_pointer());
  const AddressForm form = emit.address_form(call.pointer(0));
  const Step::Data shape = Step::pack(Shape{form.displacement, form.scale, type.count,
                                            is_signed(form.index.scalar()), is_volatile});
  return with_bits(type.scalar, [&]<class T>(T) {
    const Handler handler = vectorised<access<T, kind>>();
    if (kind == Access::read) return emit.step(handler, type, {form.base, form.index}, shape);
    return emit.step(handler, {}, {form.base, form.index, call[1]}, shape);
  });
}

void copy_in_lanes(const Step& step, Batch& batch) {
  for (const std::uint32_t lane : batch.active) {
    const auto size = batch.get<std::uint64_t>(step.operand(4), lane);
    if (size == 0) continue;
    const std::byte* from = batch.access(step, lane, 2, size, Access::read);
    std::byte* to = batch.access(step, lane, 0, size, Access::write);
    if (to != nullptr) from != nullptr ? std::memmove(to, from, size) : std::memset(to, 0, size);
  }
}

void fill_in_lanes(const Step& step, Batch& batch) {
  for (const std::uint32_t lane : batch.active) {
    const auto size = batch.get<std::uint64_t>(step.operand(3), lane);
    std::byte* to = size != 0 ? batch.access(step, lane, 0, size, Access::write) : nullptr;
    if (to != nullptr) std::memset(to, batch.get<std::uint8_t>(step.operand(2), lane), size);
  }
}

Value copy_bytes(Emitter& emit, const Call& call) {
  return emit.step(copy_in_lanes, {},
                   {call.pointer(0), call.pointer(1), emit.cast(call[2][0], Scalar::u64)});
}

Value fill_bytes(Emitter& emit, const Call& call) {
  return emit.step(
      fill_in_lanes, {},
      {call.pointer(0), call[1][0].as(Scalar::u8), emit.cast(call[2][0], Scalar::u64)});
}

}  // namespace

BuiltinTable memory_builtins() {
  static constexpr Builtin rows[] = {
      {op::load, load_or_store<Access::read, false>},
      {op::store, load_or_store<Access::write, false>},
      {op::volatile_load, load_or_store<Access::read, true>},
      {op::volatile_store, load_or_store<Access::write, true>},
      {op::copy_bytes, copy_bytes},
      {op::fill_bytes, fill_bytes},
  };
  return rows;
}

}  // namespace clpersona::mockicd::engine
