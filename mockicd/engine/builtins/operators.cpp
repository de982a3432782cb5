// C's operators. Those whose results the specification leaves open are in other tables.

#include "mockicd/engine/builtins/math_call.hpp"
#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// For an operation that keeps a small value zero-extended.
template <class Visit>
Value with_word(Scalar scalar, const Visit& visit) {
  return size_of(scalar) == 8 ? visit(std::uint64_t{}) : visit(std::uint32_t{});
}

template <class T>
constexpr unsigned bit_count = 8 * sizeof(T);

template <class Operation>
Value on_words(Emitter& emit, const Call& call) {
  return with_word(call[0].scalar(), [&]<class T>(T) {
    return emit.map([](T a, T b) { return Operation()(a, b); }, call[0], call[1]);
  });
}

template <class Operation>
Value bitwise(Emitter& emit, const Call& call) {
  return on_words<Operation>(emit, call).as(call[0].scalar());
}

Value floating(Emitter& emit, const Call& call) {
  return emit.apply("floating " + std::string(call.name), call.arguments);
}

template <class Operation>
Value arithmetic(Emitter& emit, const Call& call) {
  const Scalar scalar = call[0].scalar();
  if (is_floating(scalar)) return floating(emit, call);
  if (size_of(scalar) >= 4) return bitwise<Operation>(emit, call);
  const std::uint32_t mask = scalar == Scalar::boolean ? 1 : (1U << 8 * size_of(scalar)) - 1;
  const auto narrow = [mask](std::uint32_t a, std::uint32_t b) { return Operation()(a, b) & mask; };
  return emit.map(narrow, call[0], call[1]).as(scalar);
}

Value divide(Emitter& emit, const Call& call) {
  return is_floating(call[0].scalar()) ? floating(emit, call)
                                       : emit.apply("integer /", call.arguments);
}

/// A small integer as an int or a uint, and a half as a float.
Value promoted(Emitter& emit, const Value& value) {
  const Scalar scalar = value.scalar();
  if (size_of(scalar) >= 4) return value;
  return emit.cast(value,
                   is_floating(scalar) ? Scalar::f32 : integer_of_size(4, is_signed(scalar)));
}

template <class Comparison>
Value compare(Emitter& emit, const Call& call) {
  const Value a = promoted(emit, call[0].type.is_pointer() ? call[0].address() : call[0]);
  const Value b =
      promoted(emit, call[1].type.is_pointer() ? call[1].address() : call[1].as(call[0].scalar()));
  return with_type<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double>(
      a.scalar(), [&]<class T>(T) {
        return emit.map([](T x, T y) { return Comparison()(x, y); }, flush_denormals(emit, a),
                        flush_denormals(emit, b));
      });
}

/// A count that is the same in every lane is cheaper, and needs no register.
template <class Shift>
Value shift_by(Emitter& emit, const Value& value, const Value& count, unsigned bits) {
  const Scalar scalar = value.scalar();
  require(is_integer(scalar));
  return with_type<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>(
      scalar, [&]<class T>(T) {
        const unsigned mask = bits - 1;
        if (const auto known = emit.literal(count)) {
          const unsigned by = *known & mask;
          return emit.map([by](T x) { return Shift()(x, by % bit_count<T>); }, value);
        }
        return emit.map([mask](T x, Word<T> by) { return Shift()(x, by & mask); }, value, count);
      });
}

struct ShiftLeft {
  template <class T, class Count>
  T operator()(T value, Count count) const {
    return static_cast<T>(static_cast<Word<T>>(value) << count);
  }
};

struct ShiftRight {
  template <class T, class Count>
  T operator()(T value, Count count) const {
    return value >> count;
  }
};

template <class Shift>
Value shift(Emitter& emit, const Call& call) {
  const auto bits = static_cast<unsigned>(8 * size_of(call[0].scalar()));
  const Value value = promoted(emit, call[0]);
  std::vector<Value> parts;
  for (std::size_t index = 0; index < value.count(); ++index) {
    parts.push_back(shift_by<Shift>(emit, value[index], call[1][index], bits));
  }
  return emit.cast(Value::of(parts), call[0].scalar());
}

Value rotate_left(Emitter& emit, const Value& value, unsigned count) {
  return with_word(value.scalar(), [&]<class T>(T) {
    const unsigned left = count % bit_count<T>;
    const unsigned right = (0 - count) % bit_count<T>;
    return emit.map([left, right](T x) { return x << left | x >> right; }, value);
  });
}

template <bool is_left>
Value funnel_shift(Emitter& emit, const Call& call) {
  const auto known = emit.literal(call[2]);
  if (known && size_of(call[0].scalar()) >= 4 && call[0].registers == call[1].registers) {
    return rotate_left(emit, call[0], is_left ? *known : 0 - *known).as(call[0].scalar());
  }
  return with_bits(call[0].scalar(),
                   [&]<class T>(T) {
                     return emit.map(
                         [](T high, T low, T count) {
                           const Word<T> by = count % bit_count<T>;
                           const Word<T> rest = bit_count<T> - 1 - by;
                           if (is_left)
                             return static_cast<T>(Word<T>{high} << by | Word<T>{low} >> 1 >> rest);
                           return static_cast<T>(Word<T>{low} >> by | Word<T>{high} << 1 << rest);
                         },
                         call[0], call[1], call[2]);
                   })
      .as(call[0].scalar());
}

/// Swaps neighbouring groups of bits, from halves down to groups of `smallest`.
template <class T, unsigned smallest, unsigned group = bit_count<T> / 2>
T swap_groups(T value) {
  if constexpr (group < smallest) {
    return value;
  } else {
    constexpr Word<T> low = static_cast<T>(~T{}) / ((Word<T>{1} << group) + 1);
    return swap_groups<T, smallest, group / 2>(
        static_cast<T>((value & low) << group | (value >> group & low)));
  }
}

template <unsigned smallest>
Value reverse(Emitter& emit, const Call& call) {
  return with_bits(call[0].scalar(),
                   [&]<class T>(T) {
                     return emit.map([](T value) { return swap_groups<T, smallest>(value); },
                                     call[0]);
                   })
      .as(call[0].scalar());
}

Value negate(Emitter& emit, const Call& call) {
  const Scalar scalar = call[0].scalar();
  require(is_floating(scalar));
  return emit.apply(op::bit_xor,
                    {call[0], emit.constant_bits(scalar, 1ULL << (8 * size_of(scalar) - 1))});
}

Value choose_words(Emitter& emit, const Value& condition, const Value& a, const Value& b) {
  return with_word(a.scalar(),
                   [&]<class T>(T) {
                     return emit.map(
                         [](std::uint32_t is_first, T x, T y) { return is_first != 0 ? x : y; },
                         condition, a, b);
                   })
      .as(a.scalar());
}

Value choose(Emitter& emit, const Call& call) {
  if (!call[1].type.is_pointer()) return choose_words(emit, call[0], call[1], call[2]);
  const Value condition = call[0][0];
  const Value address = choose_words(emit, condition, call[1].address(), call[2].address());
  Value region{{Scalar::u32}, {call[1].registers[1]}};
  if (call[2].registers[1] != region.registers[0]) {
    region = choose_words(emit, condition, region, {{Scalar::u32}, {call[2].registers[1]}});
  }
  return {call[1].type, {address.registers[0], region.registers[0]}};
}

void report_unreachable(const Step& step, Batch& batch) {
  batch.report(step, batch.active.lowest(), Problem::unreachable, "unreachable",
               [] { return "reaches a trap, or code that is undefined if it runs"; });
}

Value unreachable(Emitter& emit, const Call& /*call*/) {
  return emit.step(report_unreachable, {}, {});
}

}  // namespace

BuiltinTable operator_builtins() {
  static constexpr Builtin rows[] = {
      {op::add, arithmetic<std::plus<>>},
      {op::subtract, arithmetic<std::minus<>>},
      {op::multiply, arithmetic<std::multiplies<>>},
      {op::divide, divide},
      {op::shift_left, shift<ShiftLeft>},
      {op::shift_right, shift<ShiftRight>},
      {op::bit_and, bitwise<std::bit_and<>>},
      {op::bit_or, bitwise<std::bit_or<>>},
      {op::bit_xor, bitwise<std::bit_xor<>>},
      {op::equal, compare<std::equal_to<>>},
      {op::not_equal, compare<std::not_equal_to<>>},
      {op::less, compare<std::less<>>},
      {op::less_or_equal, compare<std::less_equal<>>},
      {op::negate, negate},
      {op::choose, choose},
      {op::funnel_shift_left, funnel_shift<true>},
      {op::funnel_shift_right, funnel_shift<false>},
      {op::reverse_bytes, reverse<8>},
      {op::reverse_bits, reverse<1>},
      {op::unreachable, unreachable},
  };
  return rows;
}

}  // namespace clpersona::mockicd::engine
