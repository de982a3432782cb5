#include "mockicd/engine/masking.hpp"

#include <span>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "mockicd/engine/core/vectorised.hpp"

namespace clpersona::mockicd::engine {
namespace {

constexpr auto lane_bits = [] {
  std::array<std::uint32_t, chunk_lanes> bits{};
  for (std::uint32_t lane = 0; lane < chunk_lanes; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

void expand_mask(Batch& batch) {
  const std::uint32_t end = batch.window_start + batch.window_size;
  for (std::uint32_t start = batch.window_start; start < end; start += chunk_lanes) {
    const std::uint32_t bits = batch.active.chunk(start);
    std::uint32_t* enabled = batch.enabled.data() + start;
#pragma GCC unroll 2
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      enabled[lane] = (bits & lane_bits[lane]) == lane_bits[lane] ? UINT32_MAX : 0;
    }
  }
}

template <class T>
std::uint32_t chunk_equal_to(const T* values, T wanted) {
#ifdef __SSE2__
  // Compilers do not find the instruction that gathers one bit of each lane.
  if constexpr (sizeof(T) == 4) {
    const auto equal = [&](std::size_t quarter) {
      return _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(values) + quarter),
                             _mm_set1_epi32(static_cast<int>(wanted)));
    };
    return _mm_movemask_epi8(
        _mm_packs_epi16(_mm_packs_epi32(equal(0), equal(1)), _mm_packs_epi32(equal(2), equal(3))));
  }
#endif
  std::uint32_t bits = 0;
#pragma GCC unroll 1
  for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
    bits |= lane_bits[lane] & (values[lane] == wanted ? UINT32_MAX : 0);
  }
  return bits;
}

template <class T>
Mask lanes_equal_to(const Batch& batch, Slot slot, std::uint64_t value) {
  const T* values = batch.lanes<T>(slot);
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  for (std::uint32_t end = batch.window_start + batch.window_size; end != batch.window_start;) {
    end -= chunk_lanes;
    const std::uint64_t bits = chunk_equal_to(values + end, static_cast<T>(value));
    (end < 64 ? low : high) |= bits << end % 64;
  }
  return {{low, high}};
}

template <class T, bool is_whole>
void blend(std::size_t count, T* __restrict to, const T* __restrict from,
           const std::uint32_t* __restrict enabled) {
  for (std::size_t start = 0; start < count; start += chunk_lanes) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      const T moved = from[start + lane];
      const T kept = to[start + lane];
      to[start + lane] = is_whole || enabled[start + lane] != 0 ? moved : kept;
    }
  }
}

template <class T, bool is_whole>
void move_window(const Step& step, Batch& batch) {
  blend<T, is_whole>(batch.window_size, batch.window<T>(step.slots[0]),
                     batch.window<T>(step.slots[1]), batch.enabled.data() + batch.window_start);
}

template <bool is_whole>
void move_windows(Batch& batch, const Step* moves, std::size_t count) {
  for (const Step& move : std::span(moves, count)) {
    move.unpack<bool>() ? move_window<std::uint64_t, is_whole>(move, batch)
                        : move_window<std::uint32_t, is_whole>(move, batch);
  }
}

void move_active_lanes(Batch& batch, const Step* moves, std::size_t count) {
  batch.active.count() == batch.window_size ? move_windows<true>(batch, moves, count)
                                            : move_windows<false>(batch, moves, count);
}

}  // namespace

Step move_step(bool is_wide) {
  return {.handler = is_wide ? vectorised<move_window<std::uint64_t, false>>()
                             : vectorised<move_window<std::uint32_t, false>>(),
          .data = Step::pack(is_wide),
          .result_count = 1,
          .operand_count = 1};
}

Masking masking() {
  return {vectorised<expand_mask>(), vectorised<lanes_equal_to<std::uint32_t>>(),
          vectorised<lanes_equal_to<std::uint64_t>>(), vectorised<move_active_lanes>()};
}

}  // namespace clpersona::mockicd::engine
