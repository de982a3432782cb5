#pragma once

// The ways in which devices round a colour that is written, other than to the nearest even number.

#include <algorithm>
#include <cmath>

#include "mockicd/engine/core/open_results.hpp"
#include "mockicd/engine/images/surface.hpp"

namespace clpersona::mockicd::engine {

/// The level that a number gets among 2^`digits` levels from 0 to 1, as a fraction. NaN gets 0.
inline float level_with_guard_bits(float number, int digits) {
  const double levels = 1U << digits;
  const double fine = 16 * levels;
  const double magnitude = std::fabs(number) > 0 ? std::min(std::fabs(number), 1.0F) : 0;
  const double level = std::ceil(std::trunc(magnitude * fine) / fine * (levels - 1) - 0.5);
  return std::copysign(static_cast<float>(level / (levels - 1)), number);
}

inline float half_toward_zero(float number) {
  const float magnitude = std::fabs(number);
  const float normal = from_word<float>(to_word(std::min(magnitude, 65504.0F)) & ~0x1FFFU);
  const float cut = magnitude < 0x1p-14F ? std::trunc(magnitude * 0x1p24F) * 0x1p-24F : normal;
  return std::isfinite(number) ? std::copysign(cut, number) : number;
}

/// Fills `rounded` with numbers that the channel holds exactly. Returns false instead if the device
/// rounds as encode_channel() does.
inline bool round_as_device(const OpenResults& open, Channel channel, std::size_t width,
                            const std::uint32_t* components, LaneArray<std::uint32_t>& rounded) {
  const auto each = [&](auto round) {
    for (std::size_t lane = 0; lane < width; ++lane) {
      rounded[lane] = to_word(round(from_word<float>(components[lane])));
    }
    return true;
  };
  if (channel.encoding == Encoding::half && open.writes_halves_toward_zero) {
    return each([](float number) { return half_toward_zero(number); });
  }
  const bool is_signed = channel.encoding == Encoding::snorm;
  if ((is_signed || channel.encoding == Encoding::unorm) && open.writes_norms_with_guard_bits) {
    const int digits = channel.bits - (is_signed ? 1 : 0);
    return each([digits](float number) { return level_with_guard_bits(number, digits); });
  }
  return false;
}

}  // namespace clpersona::mockicd::engine
