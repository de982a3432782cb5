// Loads and stores. Each first checks all of its lanes at once, and goes lane by lane only if they
// use different regions, or if one of them must be reported.

#include <algorithm>

#include "mockicd/engine/builtins/access_targets.hpp"
#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

constexpr std::size_t max_components = 16;

template <class T, Access kind>
void transfer(std::byte* place, Word<T>& word) {
  auto value = static_cast<T>(word);
  if constexpr (kind == Access::read) {
    std::memcpy(&value, place, sizeof value);
    word = value;
  } else {
    std::memcpy(place, &value, sizeof value);
  }
}

template <Access kind>
Slot data_slot(const Step& step, const AccessShape& shape, std::size_t component) {
  return kind == Access::read ? step.result(component)
                              : step.operand((shape.index != Scalar::none ? 3 : 2) + component);
}

struct Part {
  std::byte* place = nullptr;
  std::uint64_t offset = 0;  ///< from the start of the access
  std::uint64_t size = 0;
};

/// Tells of the rest. A device would do this part, and programs often use no more of a vector.
Part allowed_part(const Step& step, const Batch& batch, std::uint32_t lane, const Region& region,
                  std::uint64_t address, std::uint64_t size, Access kind) {
  if (std::byte* place = batch.access(step, lane, region, address, size, kind)) {
    return {place, 0, size};
  }
  const std::uint64_t skipped = region.contains(address, 1) ? 0 : region.address - address;
  if (skipped >= size || region.size == 0) return {};
  const std::uint64_t start = address + skipped;
  size = std::min(size - skipped, region.address + region.size - start);
  std::byte* place = batch.access(step, lane, region, start, size, kind);
  return place != nullptr ? Part{place, skipped, size} : Part{};
}

/// The same, through the pointer that starts at this operand.
Part allowed_part(const Step& step, const Batch& batch, std::uint32_t lane, std::size_t pointer,
                  std::uint64_t size, Access kind) {
  return allowed_part(step, batch, lane, batch.region_of(step, pointer, lane),
                      batch.get<std::uint64_t>(step.operand(pointer), lane), size, kind);
}

template <class T, Access kind>
[[gnu::noinline]] void access_each_lane(const Step& step, Batch& batch) {
  const auto shape = step.unpack<AccessShape>();
  for (const std::uint32_t lane : batch.active) {
    std::array<std::byte, max_components * sizeof(T)> bytes{};
    const auto transfer_components = [&] {
      for (std::size_t component = 0; component < shape.count; ++component) {
        transfer<T, kind>(&bytes[component * sizeof(T)],
                          batch.lanes<T>(data_slot<kind>(step, shape, component))[lane]);
      }
    };
    if (kind == Access::write) transfer_components();
    const auto [place, offset, size] =
        allowed_part(step, batch, lane, batch.region_of(step, 0, lane),
                     shape.address(step, batch, lane), shape.count * sizeof(T), kind);
    kind == Access::read ? std::copy_n(place, size, &bytes[offset])
                         : std::copy_n(&bytes[offset], size, place);
    if (kind == Access::read) transfer_components();
  }
}

template <class T, Access kind>
void transfer_adjacent(std::byte* __restrict place, Word<T>* __restrict words, std::size_t count) {
  std::size_t done = 0;
  for (; done + chunk_lanes <= count; done += chunk_lanes) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      transfer<T, kind>(place + (done + lane) * sizeof(T), words[done + lane]);
    }
  }
  for (; done < count; ++done) transfer<T, kind>(place + done * sizeof(T), words[done]);
}

template <class T>
void broadcast(T* words, std::size_t count, T word) {
  for (std::size_t start = 0; start < count; start += chunk_lanes) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) words[start + lane] = word;
  }
}

/// For lanes that are all active, from `targets.first` to `targets.last`.
template <class T, Access kind>
void transfer_dense(const AccessTargets& targets, std::byte* start, Word<T>* lanes) {
  const std::size_t count = targets.last + 1 - targets.first;
  Word<T>* words = lanes + targets.first;
  if (targets.has_stride && targets.stride == sizeof(T)) {
    transfer_adjacent<T, kind>(start, words, count);
  } else if (targets.has_stride) {
    const std::int64_t stride = targets.stride;
    std::int64_t distance = 0;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < count; ++lane, distance += stride) {
      transfer<T, kind>(start + distance, words[lane]);
    }
  } else {
    const auto* indices = reinterpret_cast<const std::int32_t*>(targets.indices + targets.first);
    const std::int64_t scale = targets.scale;
    const std::int64_t lane_stride = targets.lane_stride;
    std::int64_t distance = -scale * indices[0];
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < count; ++lane, distance += lane_stride) {
      transfer<T, kind>(start + (distance + indices[lane] * scale), words[lane]);
    }
  }
}

template <class T, Access kind>
void access(const Step& step, Batch& batch) {
  const auto shape = step.unpack<AccessShape>();
  const Mask active = batch.active;
  if (shape.is_volatile) {
    batch.note_poll(shape.address(step, batch, active.lowest()), kind == Access::write);
  }
  AccessTargets targets;
  if (!targets.find(step, batch, shape, shape.count * sizeof(T), kind)) {
    return access_each_lane<T, kind>(step, batch);
  }
  const bool is_dense = active.count() == targets.last + 1 - targets.first;
  const bool may_collide = targets.has_stride ? targets.stride == 0 : targets.lane_stride == 0;
  for (std::size_t component = 0; component < shape.count; ++component) {
    std::byte* start = targets.start + component * sizeof(T);
    Word<T>* words = batch.lanes<T>(data_slot<kind>(step, shape, component));
    if (kind == Access::read && targets.has_stride && targets.stride == 0) {
      Word<T> word = 0;
      transfer<T, kind>(start, word);
      broadcast(words + batch.window_start, batch.window_size, word);
    } else if (kind == Access::write && shape.first_store_wins && may_collide) {
      for (std::uint32_t lane = targets.last + 1; lane-- != targets.first;) {
        if (active.has(lane)) transfer<T, kind>(start + targets.distance(lane), words[lane]);
      }
    } else if (is_dense) {
      transfer_dense<T, kind>(targets, start, words);
    } else {
      for (const std::uint32_t lane : active) {
        transfer<T, kind>(start + targets.distance(lane), words[lane]);
      }
    }
  }
}

template <Access kind, bool is_volatile>
Value load_or_store(Emitter& emit, const Call& call) {
  const Type type = kind == Access::read ? call.result : call[1].type;
  require(!type.is_pointer() && type.count <= max_components);
  const AddressForm form = emit.address_form(call.pointer(0));
  const Step::Data shape =
      Step::pack(AccessShape{form.displacement, std::max(form.scale, 1U), form.index.scalar(),
                             type.count, is_volatile, emit.settings.open_results.first_store_wins});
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
    const Part from = allowed_part(step, batch, lane, 2, size, Access::read);
    const Part to = allowed_part(step, batch, lane, 0, size, Access::write);
    // What cannot be read is written as zeros.
    const std::uint64_t to_end = to.offset + to.size;
    const std::uint64_t start = std::clamp(from.offset, to.offset, to_end);
    const std::uint64_t end = std::clamp(from.offset + from.size, start, to_end);
    if (start != end) {
      std::memmove(to.place + (start - to.offset), from.place + (start - from.offset), end - start);
    }
    std::fill(to.place, to.place + (start - to.offset), std::byte{});
    std::fill(to.place + (end - to.offset), to.place + to.size, std::byte{});
  }
}

void fill_in_lanes(const Step& step, Batch& batch) {
  for (const std::uint32_t lane : batch.active) {
    const auto size = batch.get<std::uint64_t>(step.operand(3), lane);
    if (size == 0) continue;
    const Part to = allowed_part(step, batch, lane, 0, size, Access::write);
    std::fill_n(to.place, to.size, std::byte{batch.get<std::uint8_t>(step.operand(2), lane)});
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
