#include "mockicd/engine/builtins/conversions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clpersona::mockicd::engine {
namespace {

struct RoundingMode {
  std::string_view suffix;
  std::string_view function;  ///< that rounds a floating-point number to a whole one
};

/// In the order of Rounding.
constexpr RoundingMode rounding_modes[] = {
    {"_rte", "rint"}, {"_rtz", "trunc"}, {"_rtp", "ceil"}, {"_rtn", "floor"}};

bool take_suffix(std::string_view& name, std::string_view suffix) {
  if (!name.ends_with(suffix)) return false;
  name.remove_suffix(suffix.size());
  return true;
}

std::uint64_t highest_of(Scalar integer) {
  return ~0ULL >> (64 - 8 * size_of(integer) + (is_signed(integer) ? 1 : 0));
}

std::int64_t lowest_of(Scalar integer) {
  return is_signed(integer) ? -static_cast<std::int64_t>(highest_of(integer)) - 1 : 0;
}

/// The first floating-point number that is too large for an integer type.
template <class Floating, class Integer>
constexpr Floating end_of = static_cast<Floating>(std::numeric_limits<Integer>::max() / 2 + 1) * 2;

/// A directed rounding gives the nearest value, or its neighbour on the other side of the exact
/// one.
template <class To>
To redirect(To nearest, Rounding rounding, bool is_too_small, bool is_too_large) {
  const Word<To> word = to_word(nearest);
  const bool is_negative = word >> (8 * sizeof(To) - 1) != 0;
  const bool rounds_outward = rounding == (is_negative ? Rounding::downward : Rounding::upward);
  return from_word<To>(rounds_outward ? word + (is_too_small ? 1 : 0)
                                      : word - (is_too_large ? 1 : 0));
}

template <class To, class From>
Value narrow(Emitter& emit, const Value& value, Rounding rounding) {
  const auto round = [rounding](From exact) {
    const auto nearest = static_cast<To>(exact);
    const From magnitude = std::fabs(static_cast<From>(nearest));
    const bool is_too_small = magnitude < std::fabs(exact);
    return redirect(nearest, rounding, is_too_small, magnitude > std::fabs(exact));
  };
  return emit.map(round, value);
}

template <class To, class Long>
Value round_long(Emitter& emit, const Value& value, Rounding rounding) {
  const auto round = [rounding](Long exact) {
    const auto nearest = static_cast<To>(exact);
    if (nearest >= end_of<To, Long>) return redirect(nearest, rounding, false, true);
    const auto back = static_cast<Long>(nearest);
    const Long smaller = nearest < 0 ? std::max(back, exact) : std::min(back, exact);
    return redirect(nearest, rounding, smaller != exact, smaller != back);
  };
  return emit.map_active(round, value);
}

Value saturate_integer(Emitter& emit, Value value, Scalar to) {
  const Scalar from = value.scalar();
  if (lowest_of(to) > lowest_of(from)) {
    const std::uint64_t bits =
        static_cast<std::uint64_t>(lowest_of(to)) & (2 * highest_of(from) + 1);
    value = emit.apply("max", {value, emit.constant_bits(from, bits)});
  }
  if (highest_of(to) < highest_of(from)) {
    value = emit.apply("min", {value, emit.constant_bits(from, highest_of(to))});
  }
  return emit.cast(value, to);
}

template <class Integer, class Floating>
Value saturate_through(Emitter& emit, const Value& value, Scalar to) {
  const auto low = static_cast<Integer>(lowest_of(to));
  const auto high = static_cast<Integer>(highest_of(to));
  const auto saturate = [low, high](Floating x) {
    const Floating raised = std::max(x, static_cast<Floating>(low));
    // NaN fails both comparisons, and becomes 0.
    const auto whole = static_cast<Integer>(raised < end_of<Floating, Integer> ? raised : 0);
    return raised >= end_of<Floating, Integer> ? high : std::min(whole, high);
  };
  return emit.cast(emit.map(saturate, value), to);
}

Value saturate_floating(Emitter& emit, const Value& value, Scalar to) {
  const Value wide = value.scalar() == Scalar::f16 ? emit.cast(value, Scalar::f32) : value;
  return with_type<float, double>(wide.scalar(), [&]<class Floating>(Floating) {
    return with_type<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>(
        size_of(to) < 4 ? Scalar::i32 : to, [&]<class Integer>(Integer) {
          return saturate_through<Integer, Floating>(emit, wide, to);
        });
  });
}

Scalar destination_type(std::string_view name, std::uint8_t count) {
  for (int index = static_cast<int>(Scalar::i8); index <= static_cast<int>(Scalar::f64); ++index) {
    const auto scalar = static_cast<Scalar>(index);
    if (name == "convert_" + type_name({scalar, count})) return scalar;
  }
  throw Unmodelled{};
}

Value convert(Emitter& emit, const Call& call) {
  Value value = call[0];
  require(!value.type.is_pointer() && value.scalar() >= Scalar::i8);
  std::string_view name = call.name;
  const std::optional<Rounding> rounding = take_rounding(name);
  const bool saturates = take_suffix(name, "_sat");
  const Scalar to = destination_type(name, value.type.count);
  if (is_floating(to)) {
    require(!saturates);
    return round_to_floating(emit, value, to, rounding.value_or(default_rounding(emit, to)));
  }
  if (is_integer(value.scalar())) {
    return saturates ? saturate_integer(emit, value, to) : emit.cast(value, to);
  }
  if (rounding.has_value() && *rounding != Rounding::toward_zero) {
    value = emit.apply(rounding_modes[static_cast<std::size_t>(*rounding)].function, {value});
  }
  if (saturates) return saturate_floating(emit, value, to);
  return emit.call("convert floating to integer", {to, value.type.count}, {value}).as(to);
}

// A bfloat16 is the upper half of a float.

Value float_to_bfloat(Emitter& emit, const Call& call) {
  const auto round = [](float value) {
    const std::uint32_t word = to_word(value);
    const std::uint32_t nearest_even = word + 0x7FFF + (word >> 16 & 1);
    return static_cast<std::uint16_t>((std::isnan(value) ? word | 0x400000 : nearest_even) >> 16);
  };
  return emit.map(round, call[0]);
}

Value convert_bfloat(Emitter& emit, const Call& call) {
  if (call.name.starts_with("intel_convert_bfloat16")) return float_to_bfloat(emit, call);
  require(call.name.starts_with("intel_convert_as_bfloat16"));
  return emit.map([](std::uint32_t bits) { return bits << 16; }, call[0]).as(Scalar::f32);
}

}  // namespace

std::optional<Rounding> take_rounding(std::string_view& name) {
  for (const RoundingMode& mode : rounding_modes) {
    if (take_suffix(name, mode.suffix)) return static_cast<Rounding>(&mode - rounding_modes);
  }
  return std::nullopt;
}

Value round_to_floating(Emitter& emit, const Value& value, Scalar to, Rounding rounding) {
  const Scalar from = value.scalar();
  const bool is_exact = size_of(from) < size_of(to) || from == to;
  if (is_exact || rounding == Rounding::nearest_even) return emit.cast(value, to);
  if (from == Scalar::f32) return narrow<Half, float>(emit, value, rounding);
  // A long that a double does not hold is far beyond the range of half.
  if (to == Scalar::f16) return narrow<Half, double>(emit, emit.cast(value, Scalar::f64), rounding);
  if (from != Scalar::i64 && from != Scalar::u64) {
    return narrow<float, double>(emit, emit.cast(value, Scalar::f64), rounding);
  }
  return with_type<float, double>(to, [&]<class To>(To) {
    return is_signed(from) ? round_long<To, std::int64_t>(emit, value, rounding)
                           : round_long<To, std::uint64_t>(emit, value, rounding);
  });
}

BuiltinTable conversion_builtins() {
  static constexpr Builtin table[] = {{"convert_*", convert}, {"intel_convert_*", convert_bfloat}};
  return table;
}

}  // namespace clpersona::mockicd::engine
