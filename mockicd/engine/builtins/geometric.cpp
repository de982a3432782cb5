// The specification's geometric functions.

#include <algorithm>

#include "mockicd/engine/builtins/math_call.hpp"
#include "mockicd/engine/code/rewrites.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// Only the second product is rounded on its own, as by a compiler that fuses `a * b + c * d`.
Value sum_of_products(Emitter& emit, const Value& left, const Value& right) {
  const std::size_t rounded = std::min<std::size_t>(1, left.count() - 1);
  Value sum = emit.apply(op::multiply, {left[rounded], right[rounded]});
  for (std::size_t index = 0; index < left.count(); ++index) {
    if (index != rounded) sum = emit.apply(op::multiply_add, {left[index], right[index], sum});
  }
  return sum;
}

Value expand_dot(Emitter& emit, const Call& call) {
  if (is_integer(call[0].scalar())) return emit.call("integer dot", call.result, call.arguments);
  require(call.size() == 2);
  const std::vector<Value> in = floating_arguments(emit, call, 2);
  return floating_result(emit, call, sum_of_products(emit, in[0], in[1]));
}

Value expand_cross(Emitter& emit, const Call& call) {
  require(call.size() == 2);
  const std::vector<Value> in = floating_arguments(emit, call, 2);
  require(in[0].count() == 3 || in[0].count() == 4);
  std::vector<Value> parts(in[0].count(), emit.constant_bits(in[0].scalar(), 0));
  for (std::size_t index = 0; index < 3; ++index) {
    const std::size_t next = (index + 1) % 3;
    const std::size_t last = (index + 2) % 3;
    parts[index] = emit.apply(
        op::multiply_subtract,
        {in[0][next], in[1][last], emit.apply(op::multiply, {in[0][last], in[1][next]})});
  }
  return floating_result(emit, call, Value::of(parts));
}

/// The only point, or the difference of the two, computed as `scalar`.
Value measured_vector(Emitter& emit, const Call& call, std::size_t points, Scalar scalar) {
  require(call.size() == points);
  std::vector<Value> in = floating_arguments(emit, call, points);
  for (Value& point : in) point = emit.cast(point, scalar);
  return points == 1 ? in[0] : emit.apply(op::subtract, in);
}

Value plain_length(Emitter& emit, const Value& vector) {
  return emit.apply("sqrt", {sum_of_products(emit, vector, vector)});
}

Value largest_magnitude(Emitter& emit, const Value& vector) {
  const Value magnitudes = emit.apply("fabs", {vector});
  Value largest = magnitudes[0];
  for (std::size_t index = 1; index < vector.count(); ++index) {
    largest = emit.apply("fmax", {largest, magnitudes[index]});
  }
  return largest;
}

/// The power of two that brings a normal magnitude between 2 and 4. Its square is then in range,
/// and a smaller component underflows only if its share of the length does too.
double safe_factor(double largest) {
  const std::uint64_t exponent = std::clamp<std::uint64_t>(to_word(largest) >> 52, 1, 2046);
  return from_word<double>((2047 - exponent) << 52);
}

template <std::size_t points>
Value expand_length(Emitter& emit, const Call& call) {
  const Value vector = measured_vector(emit, call, points, Scalar::f64);
  // A double has room for the square of any float.
  if (call[0].scalar() != Scalar::f64) {
    return floating_result(emit, call, plain_length(emit, vector));
  }
  const Value factor =
      emit.map([](double x) { return safe_factor(x); }, largest_magnitude(emit, vector));
  const Value scaled = emit.apply(op::multiply, {vector, repeated(factor, vector.count())});
  return emit.apply(op::divide, {plain_length(emit, scaled), factor});
}

template <std::size_t points>
Value expand_fast_length(Emitter& emit, const Call& call) {
  require(call[0].scalar() != Scalar::f64);
  const Value vector = measured_vector(emit, call, points, Scalar::f32);
  return floating_result(emit, call, plain_length(emit, vector));
}

constexpr auto divide_unless_zero = [](auto x, auto length) {
  return length == 0 ? x : x / length;
};

Value to_unit_length(Emitter& emit, const Value& vector) {
  return map_floating<2, divide_unless_zero>(
      emit, {"normalize", vector.type, {vector, plain_length(emit, vector)}});
}

Value expand_normalize(Emitter& emit, const Call& call) {
  const Value vector = measured_vector(emit, call, 1, Scalar::f64);
  const auto make_finite = [](double x, double largest) {
    const double direction = std::isinf(x) ? std::copysign(1.0, x) : 0 * x;
    return std::isinf(largest) ? direction : x * safe_factor(largest);
  };
  const Value finite = emit.map(make_finite, vector, largest_magnitude(emit, vector));
  return floating_result(emit, call, to_unit_length(emit, finite));
}

Value expand_fast_normalize(Emitter& emit, const Call& call) {
  require(call[0].scalar() != Scalar::f64);
  const Value vector = measured_vector(emit, call, 1, Scalar::f32);
  return floating_result(emit, call, to_unit_length(emit, vector));
}

constexpr Builtin builtins[] = {
    {"dot", expand_dot},
    {"cross", expand_cross},
    {"length", expand_length<1>},
    {"distance", expand_length<2>},
    {"normalize", expand_normalize},
    {"fast_length", expand_fast_length<1>},
    {"fast_distance", expand_fast_length<2>},
    {"fast_normalize", expand_fast_normalize},
};

}  // namespace

BuiltinTable geometric_builtins() { return builtins; }

}  // namespace clpersona::mockicd::engine
