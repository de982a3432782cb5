// The specification's relational functions.

#include "mockicd/engine/builtins/math_call.hpp"

namespace clpersona::mockicd::engine {
namespace {

Value compare(Emitter& emit, std::string_view name, const Value& left, const Value& right) {
  return emit.call(name, {Scalar::boolean, left.type.count}, {left, right});
}

/// True is 1 in a scalar, and has all bits set in a vector.
Value to_integer(Emitter& emit, const Call& call, const Value& truth) {
  const Scalar scalar = call.result.scalar;
  require(is_integer(scalar));
  if (truth.count() == 1) return emit.cast(truth, scalar);
  const auto constant = [&](std::uint64_t bits) {
    return repeated(emit.constant_bits(scalar, bits), truth.count());
  };
  return emit.call(op::choose, {scalar, truth.type.count},
                   {truth, constant(2 * sign_bit(scalar) - 1), constant(0)});
}

template <const std::string_view& name, bool is_swapped = false>
Value relation(Emitter& emit, const Value& x, const Value& y) {
  return is_swapped ? compare(emit, name, y, x) : compare(emit, name, x, y);
}

Value less_or_greater(Emitter& emit, const Value& x, const Value& y) {
  return emit.apply(op::bit_or, {compare(emit, op::less, x, y), compare(emit, op::less, y, x)});
}

Value ordered(Emitter& emit, const Value& x, const Value& y) {
  return emit.apply(op::bit_and, {compare(emit, op::equal, x, x), compare(emit, op::equal, y, y)});
}

Value unordered(Emitter& emit, const Value& x, const Value& y) {
  return emit.apply(op::bit_or,
                    {compare(emit, op::not_equal, x, x), compare(emit, op::not_equal, y, y)});
}

template <Value (*test)(Emitter&, const Value&, const Value&)>
Value test_pair(Emitter& emit, const Call& call) {
  require(call.size() == 2 && is_floating(call[0].scalar()));
  const std::vector<Value> in = matching_arguments(call, 2);
  return to_integer(emit, call, test(emit, in[0], in[1]));
}

/// The bits of the smallest normal number, which are the lowest bit of the exponent.
std::uint64_t smallest_normal(Scalar scalar) {
  return 1ULL << (scalar == Scalar::f16 ? 10 : scalar == Scalar::f32 ? 23 : 52);
}

Value infinity_like(Emitter& emit, const Value& x) {
  return constant_like(emit, x, sign_bit(x.scalar()) - smallest_normal(x.scalar()));
}

Value is_finite(Emitter& emit, const Value& x) {
  return compare(emit, op::less, emit.apply("fabs", {x}), infinity_like(emit, x));
}

Value is_infinite(Emitter& emit, const Value& x) {
  return compare(emit, op::equal, emit.apply("fabs", {x}), infinity_like(emit, x));
}

Value is_nan(Emitter& emit, const Value& x) { return compare(emit, op::not_equal, x, x); }

Value is_normal(Emitter& emit, const Value& x) {
  const Value smallest = constant_like(emit, x, smallest_normal(x.scalar()));
  const Value is_large = compare(emit, op::less_or_equal, smallest, emit.apply("fabs", {x}));
  return emit.apply(op::bit_and, {is_large, is_finite(emit, x)});
}

Value has_sign_bit(Emitter& emit, const Value& x) {
  const Value bits = x.as(integer_of_size(size_of(x.scalar()), true));
  return compare(emit, op::less, bits, constant_like(emit, bits, 0));
}

template <Value (*test)(Emitter&, const Value&)>
Value test_one(Emitter& emit, const Call& call) {
  require(call.size() == 1 && is_floating(call[0].scalar()));
  return to_integer(emit, call, test(emit, matching_arguments(call, 1)[0]));
}

template <const std::string_view& combine>
Value test_sign_bits(Emitter& emit, const Call& call) {
  require(call.size() == 1 && is_integer(call[0].scalar()));
  Value combined = call[0][0];
  for (std::size_t index = 1; index < call[0].count(); ++index) {
    combined = emit.apply(combine, {combined, call[0][index]});
  }
  return to_integer(emit, call, has_sign_bit(emit, combined));
}

/// Calls `visit` with the Word of the first of three arguments, which must be as large as the
/// others.
template <class Visit>
Value with_words(const Call& call, const Visit& visit) {
  require(call.size() == 3);
  const Scalar scalar = call[0].scalar();
  for (const Value& value : call.arguments) require(size_of(value.scalar()) == size_of(scalar));
  return (size_of(scalar) == 8 ? visit(std::uint64_t{}) : visit(std::uint32_t{})).as(scalar);
}

Value expand_bitselect(Emitter& emit, const Call& call) {
  return with_words(call, [&]<class T>(T) {
    return emit.map([](T a, T b, T c) { return (a & ~c) | (b & c); }, call[0], call[1], call[2]);
  });
}

Value expand_select(Emitter& emit, const Call& call) {
  return with_words(call, [&]<class T>(T) {
    const T deciding = call[2].count() == 1 ? ~T{0} : static_cast<T>(sign_bit(call[2].scalar()));
    return emit.map([deciding](T a, T b, T c) { return (c & deciding) != 0 ? b : a; }, call[0],
                    call[1], call[2]);
  });
}

constexpr Builtin builtins[] = {
    {"isequal", test_pair<relation<op::equal>>},
    {"isnotequal", test_pair<relation<op::not_equal>>},
    {"isless", test_pair<relation<op::less>>},
    {"islessequal", test_pair<relation<op::less_or_equal>>},
    {"isgreater", test_pair<relation<op::less, true>>},
    {"isgreaterequal", test_pair<relation<op::less_or_equal, true>>},
    {"islessgreater", test_pair<less_or_greater>},
    {"isordered", test_pair<ordered>},
    {"isunordered", test_pair<unordered>},
    {"isfinite", test_one<is_finite>},
    {"isinf", test_one<is_infinite>},
    {"isnan", test_one<is_nan>},
    {"isnormal", test_one<is_normal>},
    {"signbit", test_one<has_sign_bit>},
    {"any", test_sign_bits<op::bit_or>},
    {"all", test_sign_bits<op::bit_and>},
    {"bitselect", expand_bitselect},
    {"select", expand_select},
};

}  // namespace

BuiltinTable relational_builtins() { return builtins; }

}  // namespace clpersona::mockicd::engine
