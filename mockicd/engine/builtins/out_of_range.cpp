// Operations whose results are open for operands out of range: conversions to integers, and mul24.

#include <algorithm>

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// Converts to `type`, which is To or else a narrower type that saturates.
template <class To, class From>
Value convert_as(Emitter& emit, const Value& value, Scalar type, OutOfRange out_of_range) {
  const OpenResults& open = emit.settings.open_results;
  const Substitute nan = sizeof(From) == 8 ? open.double_nan_to_integer : open.float_nan_to_integer;
  const bool nan_is_top_bit =
      nan == Substitute::top_bit || (nan == Substitute::top_bit_in_64_bits && sizeof(To) == 8);
  const auto top_bit = static_cast<Word<To>>(1ULL << (8 * size_of(type) - 1));
  // What the lambda computes from these is the same for all lanes, so it leaves the loop.
  return emit.map(
      [top_bit, out_of_range, nan_is_top_bit](From number) {
        const auto lowest = static_cast<To>(std::is_signed_v<To> ? 0 - top_bit : 0);
        const To highest = ~lowest & static_cast<To>(2 * top_bit - 1);
        const To below = out_of_range == OutOfRange::highest ? highest : lowest;
        const To above = out_of_range == OutOfRange::lowest ? lowest : highest;
        const To of_nan = out_of_range != OutOfRange::saturates ? below
                          : nan_is_top_bit                      ? static_cast<To>(top_bit)
                                                                : 0;
        const From end = static_cast<From>(top_bit) * (std::is_signed_v<To> ? 1 : 2);
        const From start = std::is_signed_v<To> ? -end : -1;

        const bool fits = number > start && number < end;
        const auto inside = static_cast<To>(fits ? number : 0);
        const To outside = number > 0 ? above : number < 0 ? below : of_nan;
        return fits ? inside : outside;
      },
      value);
}

Value convert_through(Emitter& emit, Value value, Scalar through, OutOfRange out_of_range) {
  if (value.scalar() == Scalar::f16) value = emit.cast(value, Scalar::f32);
  const Scalar wide =
      integer_of_size(std::max<std::size_t>(size_of(through), 4), is_signed(through));
  return with_type<float, double>(value.scalar(), [&]<class From>(From) {
    return with_type<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>(
        wide,
        [&]<class To>(To) { return convert_as<To, From>(emit, value, through, out_of_range); });
  });
}

Value cast_to_integer(Emitter& emit, const Call& call) {
  const Scalar to = call.result.scalar;
  require(is_integer(to));
  const IntegerResults& open = emit.settings.open_results.of(to);
  const Scalar through = open.converts_through == Scalar::none ? to : open.converts_through;
  return emit.cast(convert_through(emit, call[0], through, open.out_of_range), to);
}

/// convert_char and its relatives, without _sat.
Value convert_to_integer(Emitter& emit, const Call& call) {
  if (!emit.settings.open_results.convert_saturates) return cast_to_integer(emit, call);
  const Scalar to = call.result.scalar;
  require(is_integer(to));
  return emit.cast(convert_through(emit, call[0], to, OutOfRange::saturates), to);
}

Value product(Emitter& emit, const Call& call, bool uses_low_bits) {
  if (!uses_low_bits) return emit.apply(op::multiply, {call[0], call[1]});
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

Value mul24(Emitter& emit, const Call& call) {
  return product(emit, call, emit.settings.open_results.mul24_uses_low_bits);
}

Value mad24(Emitter& emit, const Call& call) {
  return emit.apply(op::add,
                    {product(emit, call, emit.settings.open_results.mad24_uses_low_bits), call[2]});
}

}  // namespace

BuiltinTable out_of_range_builtins() {
  static constexpr Builtin table[] = {
      {"floating to integer", cast_to_integer},
      {"convert floating to integer", convert_to_integer},
      {"mul24", mul24},
      {"mad24", mad24},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
