// C's conversions, and reinterpreting bits.

#include "mockicd/engine/builtins/conversions.hpp"

namespace clpersona::mockicd::engine {
namespace {

unsigned bits_of(Scalar scalar) {
  return scalar == Scalar::boolean ? 1 : static_cast<unsigned>(8 * size_of(scalar));
}

template <class From, class To>
Value convert(Emitter& emit, const Value& value) {
  return emit.map([](From from) { return static_cast<To>(from); }, value);
}

Value cast_integer(Emitter& emit, Value value, Scalar to) {
  const unsigned from_bits = bits_of(value.scalar());
  const unsigned to_bits = bits_of(to);
  const bool extends_sign = is_signed(value.scalar()) && to_bits > from_bits;
  if (extends_sign && from_bits < 32) {
    value = from_bits == 8 ? convert<std::int8_t, std::int32_t>(emit, value)
                           : convert<std::int16_t, std::int32_t>(emit, value);
  }
  if (to_bits == 64 && from_bits < 64) {
    value = extends_sign ? convert<std::int32_t, std::int64_t>(emit, value)
                         : convert<std::uint32_t, std::uint64_t>(emit, value);
  } else if (to_bits < 64 && from_bits == 64) {
    value = convert<std::uint64_t, std::uint32_t>(emit, value);
  }
  if (to_bits < 32 && (extends_sign || to_bits < from_bits)) {
    value = emit.apply(op::bit_and, {value.as(Scalar::u32), emit.constant((1U << to_bits) - 1)});
  }
  return value.as(to);
}

Value integer_to_floating(Emitter& emit, Value value, Scalar to) {
  if (size_of(value.scalar()) < 4) value = cast_integer(emit, value, Scalar::i32);
  return with_type<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>(
      value.scalar(), [&]<class T>(T) {
        // A float holds exactly every integer that does not overflow a half.
        return to == Scalar::f64 ? convert<T, double>(emit, value)
                                 : emit.cast(convert<T, float>(emit, value), to);
      });
}

Value cast_floating(Emitter& emit, const Value& value, Scalar to) {
  return with_floating(value.scalar(), [&]<class From>(From) {
    return with_floating(to, [&]<class To>(To) {
      if constexpr (std::is_same_v<From, To>) {
        return value;
      } else {
        return convert<From, To>(emit, value);
      }
    });
  });
}

Value cast(Emitter& emit, const Call& call) {
  const Value& value = call[0];
  const Scalar to = call.result.scalar;
  require(to != Scalar::none && !call.result.is_pointer() && !value.type.is_pointer());
  // Only the kernel's own casts follow the device. Built-in functions rely on the nearest value.
  if (call.callee != nullptr && default_rounding(emit, to) == Rounding::toward_zero) {
    return round_to_floating(emit, value, to, Rounding::toward_zero);
  }
  if (!is_floating(value.scalar())) {
    return is_floating(to) ? integer_to_floating(emit, value, to) : cast_integer(emit, value, to);
  }
  if (is_floating(to)) return cast_floating(emit, value, to);
  if (to != Scalar::boolean) return emit.call("floating to integer", call.result, {value});
  return cast_integer(emit, emit.cast(value, Scalar::i32), to);
}

Scalar unsigned_like(Scalar scalar) {
  return scalar == Scalar::boolean ? scalar : integer_of_size(size_of(scalar), false);
}

/// The first component holds the lowest bits.
Value reinterpret(Emitter& emit, const Call& call) {
  const Value from = call[0].as(unsigned_like(call[0].scalar()));
  require(call.result.scalar != Scalar::none);
  const Scalar to = unsigned_like(call.result.scalar);
  const unsigned from_bits = bits_of(from.scalar());
  const unsigned to_bits = bits_of(to);
  require(from_bits * from.count() == to_bits * call.result.count);
  std::vector<Value> parts;
  for (std::size_t index = 0; index < call.result.count; ++index) {
    const std::size_t first_bit = index * to_bits;
    Value part = from[first_bit / from_bits];
    if (const std::size_t skipped = first_bit % from_bits; skipped != 0) {
      part = emit.apply(op::shift_right, {part, emit.constant_bits(part.scalar(), skipped)});
    }
    part = emit.cast(part, to);
    for (unsigned bit = from_bits; bit < to_bits; bit += from_bits) {
      const Value next = emit.cast(from[(first_bit + bit) / from_bits], to);
      part = emit.apply(op::bit_or,
                        {part, emit.apply(op::shift_left, {next, emit.constant_bits(to, bit)})});
    }
    parts.push_back(part);
  }
  return Value::of(parts).as(call.result.scalar);
}

}  // namespace

BuiltinTable cast_builtins() {
  static constexpr Builtin rows[] = {{op::cast, cast}, {op::reinterpret, reinterpret}};
  return rows;
}

}  // namespace clpersona::mockicd::engine
