#include "mockicd/engine/builtins/math_call.hpp"

namespace clpersona::mockicd::engine {
namespace {

Value unify_nans(Emitter& emit, const Value& value) {
  if (value.scalar() == Scalar::f64 || !emit.settings.open_results.has_one_nan) return value;
  const bool is_half = value.scalar() == Scalar::f16;
  const auto unify = [infinity = is_half ? 0x7C00U : 0x7F800000U,
                      all_but_sign = is_half ? 0x7FFFU : 0x7FFFFFFFU](std::uint32_t bits) {
    return (bits & all_but_sign) > infinity ? all_but_sign : bits;
  };
  return emit.map(unify, value).as(value.scalar());
}

}  // namespace

Value flush_denormals(Emitter& emit, const Value& value) {
  if (value.scalar() != Scalar::f32 || !emit.settings.open_results.flushes_float_denormals) {
    return value;
  }
  return emit.map(
      [](float x) {
        return std::abs(x) < std::numeric_limits<float>::min() ? std::copysign(0.0F, x) : x;
      },
      value);
}

Value repeated(const Value& value, std::size_t count) {
  require(!value.type.is_pointer() && !value.registers.empty());
  if (value.count() == count) return value;
  require(value.count() == 1);
  return Value::of(std::vector<Value>(count, value));
}

std::vector<Value> matching_arguments(const Call& call, std::size_t count) {
  std::size_t components = 1;
  for (std::size_t index = 0; index < count; ++index) {
    require(call[index].scalar() == call[0].scalar());
    components = std::max(components, call[index].count());
  }
  std::vector<Value> values(count);
  for (std::size_t index = 0; index < count; ++index) {
    values[index] = repeated(call[index], components);
  }
  return values;
}

std::vector<Value> floating_arguments(Emitter& emit, const Call& call, std::size_t count) {
  require(is_floating(call[0].scalar()));
  std::vector<Value> values = matching_arguments(call, count);
  for (Value& value : values) {
    value = value.scalar() == Scalar::f16 ? emit.cast(value, Scalar::f32)
                                          : flush_denormals(emit, value);
  }
  return values;
}

Value floating_result(Emitter& emit, const Call& call, const Value& value) {
  return unify_nans(emit, flush_denormals(emit, emit.cast(value, call[0].scalar())));
}

Value constant_like(Emitter& emit, const Value& like, std::uint64_t bits) {
  return repeated(emit.constant_bits(like.scalar(), bits), like.count());
}

}  // namespace clpersona::mockicd::engine
