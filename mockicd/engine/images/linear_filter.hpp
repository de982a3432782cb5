#pragma once

// The weighted sum of the elements around a position, for all lanes.

#include "mockicd/engine/images/sampler.hpp"

namespace clpersona::mockicd::engine {

/// Each bit of `corner` chooses the first or the second element of an axis.
inline void corner_weights(std::span<const SampledAxis> axes, std::size_t corner, std::size_t width,
                           LaneArray<float>& weights) {
  std::fill_n(weights.begin(), width, 1.0F);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const float whole = (corner >> axis & 1) != 0 ? 0 : 1;
    for (std::size_t lane = 0; lane < width; ++lane) {
      weights[lane] *= std::fabs(whole - axes[axis].fraction[lane]);
    }
  }
}

inline void add_corner(std::span<const SampledAxis> axes, std::size_t corner, std::size_t width,
                       const LaneWords& element, LaneWords& sum) {
  LaneArray<float> weights;
  corner_weights(axes, corner, width, weights);
  for (std::size_t component = 0; component < sum.size(); ++component) {
    if (corner == 0) std::fill_n(sum[component].begin(), width, 0);
    for (std::size_t lane = 0; lane < width; ++lane) {
      // An infinite neighbour that has no weight must not make the sum NaN.
      const float value = from_word<float>(element[component][lane]);
      const float term = weights[lane] * (weights[lane] != 0 ? value : 0);
      sum[component][lane] = to_word(from_word<float>(sum[component][lane]) + term);
    }
  }
}

/// Filters as hardware does whose weights are multiples of 1/256.
class CoarseFilter {
 public:
  CoarseFilter(std::span<SampledAxis> axes, const PixelFormat& pixels, std::size_t width)
      : axes_(axes), pixels_(pixels), width_(width) {
    for (SampledAxis& axis : axes) {
      for (std::size_t lane = 0; lane < width; ++lane)
        axis.fraction[lane] = coarse(axis.fraction[lane]);
    }
  }

  void add_corner(std::size_t corner, const LaneWords& element) {
    LaneArray<float> weights;
    corner_weights(axes_, corner, width_, weights);
    if (axes_.size() == 2) {
      // The last corner's weight is rounded, and the others make up the difference.
      const float sign = corner == 0 || corner == 3 ? 1 : -1;
      for (std::size_t lane = 0; lane < width_; ++lane) {
        const float last = axes_[0].fraction[lane] * axes_[1].fraction[lane];
        weights[lane] += sign * (coarse(last) - last);
      }
    }
    for (std::size_t component = 0; component < sums_.size(); ++component) {
      const Channel channel = pixels_.channels[component];
      // A signed byte's values do not fall on the levels.
      const bool is_whole = levels_of(channel) != 0 && (channel.bits == 16 || !is_signed(channel));
      const double scale = levels_of(channel) != 0 ? levels_of(channel) : 1;
      for (std::size_t lane = 0; lane < width_; ++lane) {
        const float value = weights[lane] != 0 ? from_word<float>(element[component][lane]) : 0;
        const double term = weights[lane] * (is_whole ? std::rint(value * scale) : value * scale);
        sums_[component][lane] = corner == 0 ? term : sums_[component][lane] + term;
      }
    }
  }

  void finish(LaneWords& color) const {
    // A tie between two floating-point numbers goes away from zero.
    constexpr double outward = 1 + 0x1p-51;
    for (std::size_t component = 0; component < sums_.size(); ++component) {
      const Channel channel = pixels_.channels[component];
      const auto each = [&](auto round) {
        for (std::size_t lane = 0; lane < width_; ++lane) {
          color[component][lane] = to_word(round(sums_[component][lane]));
        }
      };
      if (const float levels = levels_of(channel); levels != 0) {
        each([levels](double sum) { return static_cast<float>(std::floor(sum + 0.5)) / levels; });
      } else if (channel.encoding == Encoding::half) {
        each([](double sum) { return static_cast<float>(Half(sum * outward)); });
      } else {
        each([](double sum) { return static_cast<float>(sum * outward); });
      }
    }
  }

 private:
  static float coarse(float weight) { return std::floor(weight * 256 + 0.5F) / 256; }

  static bool is_signed(Channel channel) { return channel.encoding == Encoding::snorm; }

  /// What 1 is in the 16-bit integers that filter the channel, or 0 if it is not filtered so.
  static float levels_of(Channel channel) {
    if (channel.bits % 8 != 0) return 0;
    return is_signed(channel) ? 32767.0F : channel.encoding == Encoding::unorm ? 65535.0F : 0.0F;
  }

  std::span<const SampledAxis> axes_;
  const PixelFormat& pixels_;
  std::size_t width_;
  std::array<LaneArray<double>, 4> sums_;
};

}  // namespace clpersona::mockicd::engine
