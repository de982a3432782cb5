// The specification's common functions, and the integer functions that have the same names.

#include <numbers>

#include "mockicd/engine/builtins/math_call.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// The result for a NaN is undefined, so floating-point numbers go to fmax and fmin.
template <bool is_max>
Value expand_extreme(Emitter& emit, const Call& call) {
  require(call.size() == 2);
  const std::vector<Value> in = matching_arguments(call, 2);
  const Scalar scalar = in[0].scalar();
  if (is_floating(scalar)) return emit.apply(is_max ? "fmax" : "fmin", in);
  const auto visit = [&]<class T>(T) {
    return emit.map([](T x, T y) { return (is_max ? x < y : y < x) ? y : x; }, in[0], in[1]);
  };
  // Registers hold small unsigned integers zero-extended.
  const bool is_small_unsigned = scalar == Scalar::u8 || scalar == Scalar::u16;
  return with_type<std::int8_t, std::int16_t, std::int32_t, std::uint32_t, std::int64_t,
                   std::uint64_t>(is_small_unsigned ? Scalar::u32 : scalar, visit)
      .as(scalar);
}

Value expand_clamp(Emitter& emit, const Call& call) {
  require(call.size() == 3);
  return emit.apply("min", {emit.apply("max", {call[0], call[1]}), call[2]});
}

Value expand_mix(Emitter& emit, const Call& call) {
  require(call.size() == 3);
  const std::vector<Value> in = floating_arguments(emit, call, 3);
  const Value span = emit.apply(op::subtract, {in[1], in[0]});
  const Value share = emit.apply(op::multiply, {span, in[2]});
  return floating_result(emit, call, emit.apply(op::add, {in[0], share}));
}

constexpr auto to_degrees = []<class T>(T x) { return x * static_cast<T>(180 / std::numbers::pi); };
constexpr auto to_radians = []<class T>(T x) { return x * static_cast<T>(std::numbers::pi / 180); };

constexpr auto sign_of = []<class T>(T x) {
  return x > 0 ? T{1} : x < 0 ? T{-1} : x == 0 ? x : T{0};
};

constexpr auto sharp_step = []<class T>(T edge, T x) { return x < edge ? T{0} : T{1}; };

constexpr auto smooth_step = []<class T>(T low, T high, T x) {
  const T ratio = (x - low) / (high - low);
  const T t = ratio > 1 ? T{1} : ratio > 0 ? ratio : T{0};
  return t * t * (3 - 2 * t);
};

constexpr Builtin builtins[] = {
    {"max", expand_extreme<true>},
    {"min", expand_extreme<false>},
    {"clamp", expand_clamp},
    {"mix", expand_mix},
    {"degrees", map_floating<1, to_degrees>},
    {"radians", map_floating<1, to_radians>},
    {"sign", map_floating<1, sign_of>},
    {"step", map_floating<2, sharp_step>},
    {"smoothstep", map_floating<3, smooth_step>},
};

}  // namespace

BuiltinTable common_builtins() { return builtins; }

}  // namespace clpersona::mockicd::engine
