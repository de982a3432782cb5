// Operations whose results are open for operands out of range: conversions to integers, and mul24.

#include <cmath>
#include <limits>

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

template <class To, class From>
Value saturate_to(Emitter& emit, const Value& value) {
  return emit.map(
      [](From number) {
        using Limits = std::numeric_limits<To>;
        constexpr From beyond = static_cast<From>(Limits::max() / 2 + 1) * 2;
        const bool fits = number >= static_cast<From>(Limits::min()) && number < beyond;
        const auto inside = static_cast<To>(fits ? number : 0);
        const To outside = number > 0 ? Limits::max() : number < 0 ? Limits::min() : 0;
        return fits ? inside : outside;
      },
      value);
}

Value floating_to_integer(Emitter& emit, const Call& call) {
  const Scalar to = call.result.scalar;
  require(is_integer(to));
  const Value value = call[0].scalar() == Scalar::f16 ? emit.cast(call[0], Scalar::f32) : call[0];
  const Scalar through = size_of(to) < 4 ? Scalar::i32 : to;
  const Value result = with_type<float, double>(value.scalar(), [&]<class From>(From) {
    return with_type<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>(
        through, [&]<class To>(To) { return saturate_to<To, From>(emit, value); });
  });
  return emit.cast(result, to);
}

Value mul24(Emitter& emit, const Call& call) {
  if (!emit.settings.open_results.mul24_uses_low_bits) {
    return emit.apply(op::multiply, {call[0], call[1]});
  }
  return with_type<std::int32_t, std::uint32_t>(call[0].scalar(), [&]<class T>(T) {
    return emit
        .map(
            [](std::uint32_t a, std::uint32_t b) {
              return to_word(static_cast<T>(a << 8) >> 8) * to_word(static_cast<T>(b << 8) >> 8);
            },
            call[0], call[1])
        .as(scalar_of<T>);
  });
}

Value mad24(Emitter& emit, const Call& call) {
  return emit.apply(op::add, {mul24(emit, call), call[2]});
}

}  // namespace

BuiltinTable out_of_range_builtins() {
  static constexpr Builtin table[] = {
      {"floating to integer", floating_to_integer},
      {"mul24", mul24},
      {"mad24", mad24},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
