// The arithmetic among OpenCL C's integer functions.

#include <algorithm>
#include <limits>

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

template <class T>
constexpr T lowest = std::numeric_limits<T>::min();
template <class T>
constexpr T highest = std::numeric_limits<T>::max();

/// Holds the product of two Ts that have at most 32 bits, plus a third.
template <class T>
using Product = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;

template <class T>
T high_half_of_product(T a, T b) {
  if constexpr (sizeof(T) < 8) {
    return static_cast<T>(Product<T>{a} * b >> 8 * sizeof(T));
  } else {
    constexpr std::uint64_t low = 0xFFFFFFFF;
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    const std::uint64_t first = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32);
    const std::uint64_t second = (x & low) * (y >> 32) + (first & low);
    std::uint64_t high = (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
    if constexpr (std::is_signed_v<T>) high -= (a < 0 ? y : 0) + (b < 0 ? x : 0);
    return static_cast<T>(high);
  }
}

template <class T>
T saturated_multiply_add(T a, T b, T c) {
  if constexpr (sizeof(T) < 8) {
    return static_cast<T>(std::clamp<Product<T>>(Product<T>{a} * b + c, lowest<T>, highest<T>));
  } else {
    const auto addend = static_cast<std::uint64_t>(c);
    const std::uint64_t low =
        static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b) + addend;
    const T high = high_half_of_product(a, b) + (low < addend ? 1 : 0);
    if constexpr (std::is_signed_v<T>) {
      const T extended = high + (c >> 63);
      if (extended == static_cast<T>(low) >> 63) return static_cast<T>(low);
      return extended < 0 ? lowest<T> : highest<T>;
    } else {
      return high == 0 ? low : highest<T>;
    }
  }
}

template <class T>
struct AbsoluteDifference {
  Bits<T> operator()(T a, T b) const {
    return static_cast<Bits<T>>(to_word(std::max(a, b)) - to_word(std::min(a, b)));
  }
};

template <class T>
struct SaturatedSum {
  T operator()(T a, T b) const {
    const T sum = from_word<T>(to_word(a) + to_word(b));
    if constexpr (std::is_signed_v<T>) {
      return ((sum ^ a) & (sum ^ b)) >= 0 ? sum : a < 0 ? lowest<T> : highest<T>;
    } else {
      return sum < a ? highest<T> : sum;
    }
  }
};

template <class T>
struct SaturatedDifference {
  T operator()(T a, T b) const {
    const T difference = from_word<T>(to_word(a) - to_word(b));
    if constexpr (std::is_signed_v<T>) {
      return ((a ^ b) & (a ^ difference)) >= 0 ? difference : a < 0 ? lowest<T> : highest<T>;
    } else {
      return a < b ? T{0} : difference;
    }
  }
};

template <class T>
struct HighProduct {
  T operator()(T a, T b) const { return high_half_of_product(a, b); }
};

template <template <class> class Function>
Value of_two_integers(Emitter& emit, const Call& call) {
  return with_integer(call[0].scalar(),
                      [&]<class T>(T) { return emit.map(Function<T>{}, call[0], call[1]); });
}

Value absolute(Emitter& emit, const Call& call) {
  require(is_integer(call[0].scalar()));
  if (!is_signed(call[0].scalar())) return call[0];
  return with_type<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(
      call[0].scalar(), [&]<class T>(T) {
        return emit.map([](T x) { return AbsoluteDifference<T>{}(x, 0); }, call[0]);
      });
}

Value half_of_sum(Emitter& emit, const Call& call) {
  const bool rounds_up = call.name.starts_with("rhadd");
  return with_integer(call[0].scalar(), [&]<class T>(T) {
    const auto halve = [odd = T{rounds_up}](T a, T b) {
      return static_cast<T>((a & b) + ((a ^ b) >> 1) + ((a ^ b) & odd));
    };
    return emit.map(halve, call[0], call[1]);
  });
}

Value mad_hi(Emitter& emit, const Call& call) {
  return emit.apply(op::add, {emit.apply("mul_hi", {call[0], call[1]}), call[2]});
}

Value mad_sat(Emitter& emit, const Call& call) {
  return with_integer(call[0].scalar(), [&]<class T>(T) {
    return emit.map_active(saturated_multiply_add<T>, call[0], call[1], call[2]);
  });
}

Value upsample(Emitter& emit, const Call& call) {
  return with_type<std::uint8_t, std::uint16_t, std::uint32_t>(
      integer_of_size(size_of(call[0].scalar()), false), [&]<class T>(T) {
        using Doubled = std::conditional_t<sizeof(T) == 4, std::uint64_t, std::uint32_t>;
        const auto join = [](T high, T low) { return Doubled{high} << 8 * sizeof(T) | low; };
        return emit.map(join, call[0], call[1])
            .as(integer_of_size(2 * sizeof(T), is_signed(call[0].scalar())));
      });
}

}  // namespace

BuiltinTable integer_builtins() {
  static constexpr Builtin table[] = {
      {"abs", absolute},
      {"abs_diff", of_two_integers<AbsoluteDifference>},
      {"add_sat", of_two_integers<SaturatedSum>},
      {"hadd", half_of_sum},
      {"mad_hi", mad_hi},
      {"mad_sat", mad_sat},
      {"mul_hi", of_two_integers<HighProduct>},
      {"rhadd", half_of_sum},
      {"sub_sat", of_two_integers<SaturatedDifference>},
      {"upsample", upsample},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
