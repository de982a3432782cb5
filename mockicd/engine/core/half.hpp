#pragma once

// IEEE 754 binary16. The conversions have no branches, so that loops over lanes vectorise.

#include <bit>
#include <cstdint>

namespace clpersona::mockicd::engine {

struct Half {
  Half() = default;

  /// Rounds to the nearest even value.
  explicit Half(float value) {
    const auto word = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t magnitude = word & 0x7FFFFFFF;
    // The unit in the last place of 0.5f is the smallest half, so this addition does the rounding.
    const std::uint32_t subnormal =
        std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3F000000;
    const std::uint32_t normal = (magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    const std::uint32_t beyond =
        magnitude > 0x7F800000 ? 0x7E00 | (magnitude >> 13 & 0x3FF) : 0x7C00;
    const std::uint32_t finite = magnitude < 0x38800000 ? subnormal : normal;
    bits = static_cast<std::uint16_t>((word >> 16 & 0x8000) |
                                      (magnitude >= 0x47800000 ? beyond : finite));
  }

  /// Rounds once. The float between is rounded to odd, which keeps what the second rounding needs.
  explicit Half(double value) {
    const auto nearest = static_cast<float>(value);
    const double back = nearest;
    const bool is_inexact = back < value || back > value;
    const bool went_outward = value < 0 ? back < value : back > value;
    const std::uint32_t truncated = std::bit_cast<std::uint32_t>(nearest) - (went_outward ? 1 : 0);
    bits = Half(std::bit_cast<float>(truncated | (is_inexact ? 1 : 0))).bits;
  }

  explicit operator float() const {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const auto subnormal = std::bit_cast<std::uint32_t>(
        static_cast<float>(static_cast<std::int32_t>(magnitude)) * 0x1p-24F);
    const std::uint32_t normal =
        (magnitude << 13) + (magnitude >= 0x7C00 ? 0x70000000 : 0x38000000);
    return std::bit_cast<float>((bits & 0x8000U) << 16 | (magnitude < 0x400 ? subnormal : normal));
  }

  explicit operator double() const { return static_cast<float>(*this); }

  std::uint16_t bits;
};

}  // namespace clpersona::mockicd::engine
