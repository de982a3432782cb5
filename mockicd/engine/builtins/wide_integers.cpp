// Division and conversions of integers of 128 bits. OpenCL C reserves `long long` for them, and
// clang gives that type to a literal such as 1ull. Each is two arguments, of which the second holds
// the high bits and has the sign.

#include <cmath>

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

using std::uint64_t;

struct Wide {
  bool is_negative() const { return high >> 63 != 0; }
  bool operator<(const Wide& other) const {
    return high != other.high ? high < other.high : low < other.low;
  }
  Wide operator-(const Wide& other) const {
    return {low - other.low, high - other.high - (low < other.low ? 1 : 0)};
  }
  Wide negated_if(bool negates) const { return negates ? Wide{} - *this : *this; }
  Wide doubled_plus(bool bit) const { return {low << 1 | (bit ? 1 : 0), high << 1 | low >> 63}; }

  uint64_t low = 0;
  uint64_t high = 0;
};

/// The quotient and the remainder, which are both 0 for a divisor of 0.
std::pair<Wide, Wide> divide_unsigned(Wide dividend, Wide divisor) {
  if ((divisor.low | divisor.high) == 0) return {};
  if ((dividend.high | divisor.high) == 0) {
    return {{dividend.low / divisor.low}, {dividend.low % divisor.low}};
  }
  Wide rest;
  for (int bit = 0; bit < 128; ++bit) {
    rest = rest.doubled_plus(dividend.is_negative());
    const bool fits = !(rest < divisor);
    if (fits) rest = rest - divisor;
    dividend = dividend.doubled_plus(fits);
  }
  return {dividend, rest};
}

/// Calls `half(is_high)` for each of the result's two words.
template <class Function>
Value both_words(const Function& half) {
  const Value words[] = {half(false), half(true)};
  return Value::of(words);
}

template <bool gives_remainder>
Value divide_wide(Emitter& emit, const Call& call) {
  return both_words([&](bool is_high) {
    const auto divide = [is_high, has_sign = is_signed(call[1].scalar())](
                            uint64_t a_low, uint64_t a_high, uint64_t b_low, uint64_t b_high) {
      const Wide a{a_low, a_high};
      const Wide b{b_low, b_high};
      const bool negates_a = has_sign && a.is_negative();
      const bool negates_b = has_sign && b.is_negative();
      const auto [quotient, remainder] =
          divide_unsigned(a.negated_if(negates_a), b.negated_if(negates_b));
      const Wide result = gives_remainder ? remainder.negated_if(negates_a)
                                          : quotient.negated_if(negates_a != negates_b);
      return is_high ? result.high : result.low;
    };
    return emit.map_active(divide, call[0], call[1], call[2], call[3]);
  });
}

template <class T>
T nearest(Wide magnitude) {
  if (magnitude.high == 0) return static_cast<T>(magnitude.low);
  int exponent = 64;
  for (; !magnitude.is_negative(); --exponent) magnitude = magnitude.doubled_plus(false);
  // The lowest bit stands for all that are dropped, so that a tie stays one only if it is exact.
  return std::ldexp(static_cast<T>(magnitude.high | (magnitude.low != 0 ? 1 : 0)), exponent);
}

Value wide_to_floating(Emitter& emit, const Call& call) {
  const Scalar computed = call.result.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;
  const Value result = with_type<float, double>(computed, [&]<class T>(T) {
    const auto convert = [has_sign = is_signed(call[1].scalar())](uint64_t low, uint64_t high) {
      const Wide value{low, high};
      return has_sign && value.is_negative() ? -nearest<T>(Wide{} - value) : nearest<T>(value);
    };
    return emit.map_active(convert, call[0], call[1]);
  });
  return emit.cast(result, call.result.scalar);
}

/// A value beyond 128 bits gives 0.
Value floating_to_wide(Emitter& emit, const Call& call) {
  return both_words([&](bool is_high) {
    const auto convert = [is_high](double value) {
      const double size = std::abs(value) < 0x1p128 ? std::abs(value) : 0;
      const Wide magnitude{static_cast<uint64_t>(std::fmod(size, 0x1p64)),
                           static_cast<uint64_t>(size * 0x1p-64)};
      const Wide result = magnitude.negated_if(value < 0);
      return is_high ? result.high : result.low;
    };
    return emit.map_active(convert, emit.cast(call[0], Scalar::f64));
  });
}

}  // namespace

BuiltinTable wide_integer_builtins() {
  static constexpr Builtin rows[] = {
      {"wide /", divide_wide<false>},
      {"wide %", divide_wide<true>},
      {"wide to floating", wide_to_floating},
      {"floating to wide", floating_to_wide},
  };
  return rows;
}

}  // namespace clpersona::mockicd::engine
