#pragma once

// Float arithmetic for the embedded devices that cannot round to the nearest value.

#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>

namespace clpersona::mockicd::engine {

/// Rounds `wide` + `rest` toward zero. `rest` is what rounding to a double left over.
inline float truncated(double wide, double rest = 0) {
  const auto nearest = static_cast<float>(wide);
  const bool is_too_large = nearest == wide ? (wide > 0 && rest < 0) || (wide < 0 && rest > 0)
                                            : std::abs(nearest) > std::abs(wide);
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(nearest) - (is_too_large ? 1 : 0));
}

inline float truncated_sum(double a, double b) {
  const double sum = a + b;
  const double b_in_sum = sum - a;
  return truncated(sum, (a - (sum - b_in_sum)) + (b - b_in_sum));
}

/// A double holds the product of two floats. Their quotient is either a float, or further from one
/// than a double's rounding reaches.
template <class Operation>
struct TowardZero {
  float operator()(double a, double b) const {
    if constexpr (std::is_same_v<Operation, std::plus<>>) return truncated_sum(a, b);
    if constexpr (std::is_same_v<Operation, std::minus<>>) return truncated_sum(a, -b);
    return truncated(Operation{}(a, b));
  }

  /// The fused multiply-add.
  float operator()(double a, double b, double c) const { return truncated_sum(a * b, c); }
};

}  // namespace clpersona::mockicd::engine
