#pragma once

// The specification's conversion rules between stored channels and colours, for many elements at
// once. A colour's component is the bits of a float, an int or a uint.

#include <algorithm>
#include <cmath>

#include "mockicd/engine/core/lanes.hpp"
#include "mockicd/engine/images/pixel_format.hpp"

namespace clpersona::mockicd::engine {

/// The linear value of each sRGB byte.
const std::array<float, 256>& linear_of_srgb();
std::uint32_t srgb_of_linear(float linear);

/// Scales, saturates and rounds to the nearest even number. NaN becomes 0.
inline std::int32_t quantize(float value, float lowest, float scale) {
  const float number = std::isnan(value) ? 0 : value;
  return static_cast<std::int32_t>(std::rint(std::min(std::max(number, lowest), 1.0F) * scale));
}

/// `words` holds the channel's word of each element. The channel must not be absent.
inline void decode_channel(const Channel channel, std::size_t count,
                           const std::uint32_t* __restrict words,
                           std::uint32_t* __restrict components) {
  const std::uint32_t unused = 32U - channel.bits;
  const std::uint32_t above = unused - channel.shift;
  const std::uint32_t top = ~0U >> unused;
  const auto field = [=](std::uint32_t word) { return word << above >> unused; };
  const auto signed_field = [=](std::uint32_t word) {
    return static_cast<std::int32_t>(word << above) >> unused;
  };
  const auto each = [&](auto decode) {
    for (std::size_t index = 0; index < count; ++index) {
      components[index] = to_word(decode(words[index]));
    }
  };
  switch (channel.encoding) {
    case Encoding::unorm:
      return each([=, scale = static_cast<float>(top)](std::uint32_t word) {
        return static_cast<float>(static_cast<std::int32_t>(field(word))) / scale;
      });
    case Encoding::snorm:
      return each([=, scale = static_cast<float>(top >> 1)](std::uint32_t word) {
        return std::max(static_cast<float>(signed_field(word)) / scale, -1.0F);
      });
    case Encoding::srgb:
      return each(
          [=, &linear = linear_of_srgb()](std::uint32_t word) { return linear[field(word)]; });
    case Encoding::signed_int:
      return each(signed_field);
    case Encoding::half:
      return each(
          [=](std::uint32_t word) { return static_cast<float>(from_word<Half>(field(word))); });
    default:
      return each(field);
  }
}

/// Sets the channel's bits in `words`, where they must be zero before.
inline void encode_channel(const Channel channel, std::size_t count,
                           const std::uint32_t* __restrict components,
                           std::uint32_t* __restrict words) {
  if (channel.encoding == Encoding::absent || channel.repeats_red) return;
  const std::uint32_t top = ~0U >> (32 - channel.bits);
  const auto signed_top = static_cast<std::int32_t>(top >> 1);
  const auto each = [&]<class T>(T /*component*/, auto encode) {
    for (std::size_t index = 0; index < count; ++index) {
      words[index] |= (to_word(encode(from_word<T>(components[index]))) & top) << channel.shift;
    }
  };
  switch (channel.encoding) {
    case Encoding::unorm:
      return each(float{},
                  [=](float value) { return quantize(value, 0, static_cast<float>(top)); });
    case Encoding::snorm:
      return each(float{},
                  [=](float value) { return quantize(value, -1, static_cast<float>(signed_top)); });
    case Encoding::srgb:
      return each(float{}, srgb_of_linear);
    case Encoding::signed_int:
      return each(std::int32_t{}, [=](std::int32_t value) {
        return std::min(std::max(value, -signed_top - 1), signed_top);
      });
    case Encoding::half:
      return each(float{}, [](float value) { return Half(value); });
    default:
      return each(std::uint32_t{}, [=](std::uint32_t value) { return std::min(value, top); });
  }
}

}  // namespace clpersona::mockicd::engine
