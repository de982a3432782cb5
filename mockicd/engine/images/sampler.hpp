#pragma once

// The specification's addressing and filtering formulas, for one axis and all lanes.

#include <algorithm>
#include <cmath>

#include "mockicd/engine/images/surface.hpp"

namespace clpersona::mockicd::engine {

/// Half the values of the CLK_ADDRESS_ constants.
enum class Addressing : std::uint8_t { none, clamp_to_edge, clamp, repeat, mirrored_repeat };

struct Sampler {
  static Sampler from_bits(std::uint64_t bits) {
    const std::uint64_t mode = bits >> 1 & 7;
    return {mode <= 4 ? static_cast<Addressing>(mode) : Addressing::none, (bits & 1) != 0,
            (bits & 0x20) != 0};
  }

  bool repeats() const { return addressing >= Addressing::repeat; }

  Addressing addressing = Addressing::none;
  bool is_normalized = false;
  bool is_linear = false;
};

/// The elements that the lanes read along one axis. An index may be outside the image.
class SampledAxis {
 public:
  void sample_integers(Addressing addressing, std::int32_t size, std::size_t width,
                       const std::uint32_t* __restrict coordinates) {
    std::memcpy(first.data(), coordinates, width * sizeof *coordinates);
    apply_addressing(addressing, size, width, first);
  }

  void sample_layer(std::int32_t size, std::size_t width,
                    const std::uint32_t* __restrict coordinates) {
    for (std::size_t lane = 0; lane < width; ++lane) {
      first[lane] = to_index(std::rint(from_word<float>(coordinates[lane])));
    }
    apply_addressing(Addressing::clamp_to_edge, size, width, first);
  }

  void sample_floats(Sampler sampler, std::int32_t size, std::size_t width,
                     const std::uint32_t* __restrict coordinates) {
    const float scale = sampler.is_normalized ? static_cast<float>(size) : 1;
    const float shift = sampler.is_linear ? 0.5F : 0;
    LaneArray<float> positions;
    const auto each = [&](auto fold) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        positions[lane] = fold(from_word<float>(coordinates[lane])) * scale - shift;
      }
    };
    if (sampler.addressing == Addressing::repeat) {
      each([](float s) { return s - std::floor(s); });
    } else if (sampler.addressing == Addressing::mirrored_repeat) {
      each([](float s) { return std::fabs(s - 2 * std::rint(0.5F * s)); });
    } else {
      each([](float s) { return s; });
    }
    for (std::size_t lane = 0; lane < width; ++lane) {
      const float whole = std::floor(positions[lane]);
      const std::int32_t index = to_index(whole);
      first[lane] = index;
      second[lane] = index + 1;
      fraction[lane] = positions[lane] - whole;
    }
    apply_addressing(sampler.addressing, size, width, first);
    if (!sampler.is_linear) return;
    apply_addressing(sampler.addressing, size, width, second);
    if (sampler.addressing == Addressing::none) forgive_rounding(size, width);
  }

  LaneArray<std::int32_t> first;
  // Only for a linear filter: the next element, and its weight.
  LaneArray<std::int32_t> second;
  LaneArray<float> fraction;

 private:
  /// Saturates, with room to add 1. NaN becomes negative.
  static std::int32_t to_index(float whole) {
    constexpr float limit = 0x1.fffffep30F;
    const float raised = whole > -limit ? whole : -limit;
    return static_cast<std::int32_t>(raised < limit ? raised : limit);
  }

  static void apply_addressing(Addressing addressing, std::int32_t size, std::size_t width,
                               LaneArray<std::int32_t>& indices) {
    if (addressing == Addressing::repeat) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        const std::int32_t index = indices[lane];
        indices[lane] = index < 0 ? size - 1 : index >= size ? 0 : index;
      }
    } else if (addressing != Addressing::none && addressing != Addressing::clamp) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        indices[lane] = std::max(std::min(indices[lane], size - 1), 0);
      }
    }
  }

  /// A kernel that aims at the centre of an element on the edge may miss it by a rounding error.
  /// The neighbour outside the image then has next to no weight, and is not an error.
  void forgive_rounding(std::int32_t size, std::size_t width) {
    constexpr float negligible = 1.0F / 256;
    for (std::size_t lane = 0; lane < width; ++lane) {
      if (first[lane] == -1 && fraction[lane] > 1 - negligible) first[lane] = 0;
      if (second[lane] == size && fraction[lane] < negligible) second[lane] = size - 1;
    }
  }
};

}  // namespace clpersona::mockicd::engine
