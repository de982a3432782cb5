// Division and remainder of integers. Neither ever traps.

#include <limits>

#include "mockicd/engine/code/rewrites.hpp"
#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

enum class Part : std::uint8_t { quotient, remainder };

/// The divisor must not be 0. The lowest value divided by -1 wraps.
template <class T>
T quotient_of(T dividend, T divisor) {
  if constexpr (std::is_same_v<T, std::uint64_t>) {
    return dividend / divisor;
  } else if constexpr (std::is_same_v<T, std::int64_t>) {
    return divisor == -1 ? static_cast<T>(0 - to_word(dividend)) : dividend / divisor;
  } else {
    // Processors divide doubles in vectors, and a double's rounding never reaches the next integer.
    const double exact = static_cast<double>(dividend) / static_cast<double>(divisor);
    if constexpr (std::is_signed_v<T>) return static_cast<T>(exact < 0x1p31 ? exact : -0x1p31);
    return static_cast<T>(exact);
  }
}

template <Part part, class T>
T part_of(T dividend, T divisor, T quotient) {
  if (part == Part::quotient) return quotient;
  return static_cast<T>(to_word(dividend) - to_word(quotient) * to_word(divisor));
}

std::uint64_t by_zero(Substitute result, std::uint64_t dividend, std::size_t size) {
  if (result == Substitute::dividend) return dividend;
  if (result == Substitute::top_bit) return 1ULL << (8 * size - 1);
  if (result == Substitute::narrow_all_ones && dividend >> 32 == 0) return UINT32_MAX;
  return result == Substitute::zero ? 0 : UINT64_MAX;
}

/// `scalar` is the operands' type before they were widened to T.
template <Part part, class T>
Value by_variable(Emitter& emit, const Value& dividend, const Value& divisor, Scalar scalar) {
  const IntegerResults& open = emit.settings.open_results.of(scalar);
  const Substitute substitute =
      part == Part::quotient ? open.quotient_by_zero : open.remainder_by_zero;
  const auto exact = [overflow = open.quotient_overflows_to_zero
                                     ? T{0}
                                     : std::numeric_limits<T>::min()](T a, T b) {
    const T result = part_of<part>(a, b, quotient_of<T>(a, b | (b == 0 ? 1 : 0)));
    if constexpr (part == Part::quotient && std::is_signed_v<T>) {
      return result == std::numeric_limits<T>::min() && b < 0 ? overflow : result;
    }
    return result;
  };
  if constexpr (sizeof(T) == 8) {
    return emit.map_active(
        [exact, substitute](T a, T b) {
          return b == 0 ? static_cast<T>(by_zero(substitute, a, sizeof a)) : exact(a, b);
        },
        dividend, divisor);
  } else {
    const auto fixed = static_cast<T>(by_zero(substitute, 0, size_of(scalar)));
    const T kept = substitute == Substitute::dividend ? ~T{0} : 0;
    return emit.map(
        [exact, fixed, kept](T a, T b) {
          const T result = exact(a, b);
          return b == 0 ? (a & kept) | fixed : result;
        },
        dividend, divisor);
  }
}

template <Part part, class T>
Value by_power_of_two(Emitter& emit, const Value& dividend, T divisor) {
  const auto shift = static_cast<Word<T>>(std::countr_zero(to_word(divisor)));
  return emit.map(
      [shift, mask = static_cast<T>(divisor - 1)](T a) {
        T rounded = a;
        if constexpr (std::is_signed_v<T>) rounded += a < 0 ? mask : 0;
        return part == Part::quotient ? rounded >> shift : a - (rounded & ~mask);
      },
      dividend);
}

/// Multiplies by the reciprocal, which is rounded up so that an exact multiple stays whole.
template <Part part, class T>
Value by_literal(Emitter& emit, const Value& dividend, T divisor) {
  const double reciprocal = (1 + 0x1p-40) / divisor;
  return emit.map(
      [reciprocal, divisor](T a) {
        return part_of<part>(a, divisor, static_cast<T>(static_cast<std::int32_t>(a * reciprocal)));
      },
      dividend);
}

template <Part part, class T>
Value divide_scalars(Emitter& emit, const Value& dividend, const Value& divisor, Scalar scalar) {
  const auto literal = static_cast<T>(emit.literal(divisor).value_or(0));
  if (literal > 0 && std::has_single_bit(to_word(literal))) {
    return by_power_of_two<part>(emit, dividend, literal);
  }
  if constexpr (sizeof(T) == 4) {
    if (literal > 0) return by_literal<part>(emit, dividend, literal);
  }
  return by_variable<part, T>(emit, dividend, divisor, scalar);
}

template <Part part>
Value divide(Emitter& emit, const Call& call) {
  const Scalar scalar = call[0].scalar();
  require(is_integer(scalar) && size_of(call[1].scalar()) == size_of(scalar));
  const Scalar wide = integer_of_size(std::max<std::size_t>(size_of(scalar), 4), is_signed(scalar));
  std::vector<Value> components;
  for (std::size_t index = 0; index < call[0].count(); ++index) {
    const Value dividend = emit.cast(call[0][index], wide);
    const Value divisor = emit.cast(call[1][index].as(scalar), wide);
    const Value result = with_type<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>(
        wide, [&]<class T>(T) { return divide_scalars<part, T>(emit, dividend, divisor, scalar); });
    components.push_back(emit.cast(result, scalar));
  }
  return Value::of(components);
}

Value remainder_from_quotient(Emitter& emit, const Call& call) {
  const Value quotient = divide<Part::quotient>(emit, call);
  return emit.apply(op::subtract, {call[0], emit.apply(op::multiply, {quotient, call[1]})});
}

}  // namespace

BuiltinTable integer_division_builtins() {
  static constexpr Builtin table[] = {
      {"integer /", divide<Part::quotient>},
      {op::remainder, divide<Part::remainder>},
      {op::remainder_from_quotient, remainder_from_quotient},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
