// The math functions that take a few of the processor's instructions, and so run on all lanes.

#include "mockicd/engine/builtins/math_call.hpp"

namespace clpersona::mockicd::engine {
namespace {

constexpr auto round_up = [](auto x) { return std::ceil(x); };
constexpr auto round_down = [](auto x) { return std::floor(x); };
constexpr auto round_inward = [](auto x) { return std::trunc(x); };
constexpr auto round_to_even = [](auto x) { return std::rint(x); };
constexpr auto round_ties_away = []<class T>(T x) {
  const T whole = std::trunc(x);
  return std::abs(x - whole) >= T{0.5} ? whole + std::copysign(T{1}, x) : whole;
};

constexpr auto square_root = [](auto x) { return std::sqrt(x); };
constexpr auto reciprocal_root = [](auto x) { return 1 / std::sqrt(static_cast<double>(x)); };
constexpr auto reciprocal = [](auto x) { return 1 / x; };
constexpr auto positive_difference = []<class T>(T x, T y) { return x <= y ? T{0} : x - y; };

// Equal numbers differ at most in the sign of zero. As C99 recommends, -0 is the smaller one.
constexpr auto larger = []<class T>(T x, T y) {
  const T either = from_word<T>(to_word(x) & to_word(y));
  return x == y ? either : x < y || std::isnan(x) ? y : x;
};
constexpr auto smaller = []<class T>(T x, T y) {
  const T either = from_word<T>(to_word(x) | to_word(y));
  return x == y ? either : y < x || std::isnan(x) ? y : x;
};
constexpr auto larger_magnitude = [](auto x, auto y) {
  return std::abs(x) > std::abs(y) ? x : std::abs(y) > std::abs(x) ? y : larger(x, y);
};
constexpr auto smaller_magnitude = [](auto x, auto y) {
  return std::abs(x) < std::abs(y) ? x : std::abs(y) < std::abs(x) ? y : smaller(x, y);
};

Value expand_divide(Emitter& emit, const Call& call) {
  require(call.size() == 2 && is_floating(call[0].scalar()));
  return emit.apply(op::divide, matching_arguments(call, 2));
}

Value expand_fabs(Emitter& emit, const Call& call) {
  require(call.size() == 1 && is_floating(call[0].scalar()));
  const Scalar scalar = call[0].scalar();
  const Value bits = call[0].as(integer_of_size(size_of(scalar), false));
  return emit.apply(op::bit_and, {bits, constant_like(emit, bits, sign_bit(scalar) - 1)})
      .as(scalar);
}

Value expand_copysign(Emitter& emit, const Call& call) {
  require(call.size() == 2 && is_floating(call[0].scalar()));
  return emit.apply("bitselect",
                    {call[0], call[1], constant_like(emit, call[0], sign_bit(call[0].scalar()))});
}

Value expand_nan(Emitter& emit, const Call& call) {
  require(call.size() == 1 && is_integer(call[0].scalar()));
  const std::size_t size = size_of(call[0].scalar());
  require(size > 1);
  const Value quiet = size == 2   ? emit.constant_bits(Scalar::f16, 0x7E00)
                      : size == 4 ? emit.constant(std::numeric_limits<float>::quiet_NaN())
                                  : emit.constant(std::numeric_limits<double>::quiet_NaN());
  const Value code = emit.apply("fabs", {call[0].as(quiet.scalar())}).as(call[0].scalar());
  return emit.apply(op::bit_or, {code, repeated(quiet.as(code.scalar()), code.count())})
      .as(quiet.scalar());
}

template <class T>
T next_after(T from, T toward) {
  const auto x = static_cast<double>(from);
  const auto y = static_cast<double>(toward);
  if (std::isnan(x) || std::isnan(y)) return static_cast<T>(x + y);
  if (x == y) return toward;
  if (x == 0) return from_word<T>(to_word(static_cast<T>(std::copysign(0.0, y))) + 1);
  return from_word<T>((x < y) == (x > 0) ? to_word(from) + 1 : to_word(from) - 1);
}

Value expand_nextafter(Emitter& emit, const Call& call) {
  require(call.size() == 2);
  const std::vector<Value> in = matching_arguments(call, 2);
  return with_floating(in[0].scalar(),
                       [&]<class T>(T) { return emit.map_active(next_after<T>, in[0], in[1]); });
}

Value expand_fract(Emitter& emit, const Call& call) {
  require(call.size() == 2);
  const Value value = floating_arguments(emit, call, 1)[0];
  emit.store(call.pointer(1), emit.apply("floor", {call[0]}));
  const Value fraction = with_type<float, double>(value.scalar(), [&]<class T>(T) {
    const T below_one =
        1 - (call[0].scalar() == Scalar::f16 ? T{0x1p-11} : std::numeric_limits<T>::epsilon() / 2);
    return emit.map(
        [below_one](T x) {
          const T rest = x - std::floor(x);
          return x == 0 || std::isinf(x) ? std::copysign(T{0}, x)
                 : rest > below_one      ? below_one
                                         : rest;
        },
        value);
  });
  return floating_result(emit, call, fraction);
}

constexpr auto signed_fraction = []<class T>(T x) {
  return std::copysign(std::isinf(x) ? T{0} : x - std::trunc(x), x);
};

Value expand_modf(Emitter& emit, const Call& call) {
  require(call.size() == 2);
  emit.store(call.pointer(1), emit.apply("trunc", {call[0]}));
  return map_floating<1, signed_fraction>(emit, {call.name, call.result, {call[0]}});
}

constexpr Builtin builtins[] = {
    {"ceil", map_floating<1, round_up>},
    {"floor", map_floating<1, round_down>},
    {"trunc", map_floating<1, round_inward>},
    {"rint", map_floating<1, round_to_even>},
    {"round", map_floating<1, round_ties_away>},
    {"fract", expand_fract},
    {"modf", expand_modf},

    {"sqrt", map_floating<1, square_root>},
    {"half_sqrt", map_floating<1, square_root>},
    {"native_sqrt", map_floating<1, square_root>},
    {"rsqrt", map_floating<1, reciprocal_root>},
    {"half_rsqrt", map_floating<1, reciprocal_root>},
    {"native_rsqrt", map_floating<1, reciprocal_root>},
    {"half_recip", map_floating<1, reciprocal>},
    {"native_recip", map_floating<1, reciprocal>},
    {"half_divide", expand_divide},
    {"native_divide", expand_divide},
    {"fdim", map_floating<2, positive_difference>},

    {"fmax", map_floating<2, larger>},
    {"fmin", map_floating<2, smaller>},
    {"maxmag", map_floating<2, larger_magnitude>},
    {"minmag", map_floating<2, smaller_magnitude>},

    {"fabs", expand_fabs},
    {"copysign", expand_copysign},
    {"nan", expand_nan},
    {"nextafter", expand_nextafter},
};

}  // namespace

BuiltinTable inline_math_builtins() { return builtins; }

}  // namespace clpersona::mockicd::engine
