#include "mockicd/lower/code/integers.hpp"

#include <algorithm>
#include <utility>

namespace clpersona::mockicd::lower {
namespace {

struct Operator {
  Opcode opcode;
  std::string_view name;
  bool is_signed = false;
};

constexpr Operator integer_operators[] = {{Opcode::add, op::add},
                                          {Opcode::sub, op::subtract},
                                          {Opcode::mul, op::multiply},
                                          {Opcode::udiv, op::divide},
                                          {Opcode::sdiv, op::divide, true},
                                          {Opcode::urem, op::remainder},
                                          {Opcode::srem, op::remainder, true},
                                          {Opcode::shl, op::shift_left},
                                          {Opcode::lshr, op::shift_right},
                                          {Opcode::ashr, op::shift_right, true},
                                          {Opcode::bit_and, op::bit_and},
                                          {Opcode::bit_or, op::bit_or},
                                          {Opcode::bit_xor, op::bit_xor}};

int width_of(const Parts& parts) {
  int width = 0;
  for (const Part& part : parts) width += static_cast<int>(part.bits);
  return width;
}

Part as_unsigned(const Part& part) {
  return engine::is_floating(part.scalar()) ? part.as(integer_shape(part.bits).scalar())
                                            : part.with_sign(false);
}

/// `value` has the size of `shape`, but may have bits beyond those of an odd one.
Part fitted(FunctionWriter& out, const Part& value, Part shape) {
  shape.id =
      shape.is_odd() ? out.apply(op::bit_and, value, out.literal(shape, ~0ULL)).id : value.id;
  return shape;
}

Part bit_field(FunctionWriter& out, const Parts& from, int first_bit, const Part& shape) {
  const Scalar scalar = as_unsigned(shape).scalar();
  std::optional<Part> field;
  int start = -first_bit;
  for (const Part& source : from) {
    const int position = std::exchange(start, start + static_cast<int>(source.bits));
    if (start <= 0 || position >= static_cast<int>(shape.bits)) continue;
    Part piece = as_unsigned(source);
    if (position < 0) piece = out.apply(op::shift_right, piece, -position);
    piece = out.cast(piece, scalar);
    if (position > 0) piece = out.apply(op::shift_left, piece, position);
    field = field ? out.apply(op::bit_or, *field, piece) : piece;
  }
  return field ? fitted(out, *field, shape) : out.literal(shape, 0);
}

/// `from`, followed by `count` copies of its highest bit or more.
Parts with_sign_fill(FunctionWriter& out, Parts from, int count) {
  const Part fill =
      out.apply(op::shift_right, out.cast(sign_extended(out, from.back()), Scalar::i64), 63);
  from.insert(from.end(), (count + 63) / 64, fill);
  return from;
}

Parts shift_by_constant(FunctionWriter& out, Opcode opcode, const Parts& value, int count) {
  if (opcode == Opcode::shl) return repack(out, value, value, -count);
  return repack(out, opcode == Opcode::ashr ? with_sign_fill(out, value, count) : value, value,
                count);
}

Parts shift_wide(FunctionWriter& out, Opcode opcode, Parts value, const Part& count) {
  const int width = width_of(value);
  if (const auto known = out.known_bits(count)) {
    return shift_by_constant(out, opcode, value, static_cast<int>(*known % width));
  }
  for (int distance = 1; distance < width; distance *= 2) {
    const Part is_set =
        out.compare(op::not_equal, out.apply(op::bit_and, count, distance), out.literal(count, 0));
    const Parts shifted = shift_by_constant(out, opcode, value, distance);
    for (std::size_t index = 0; index < value.size(); ++index) {
      value[index] = out.choose(is_set, shifted[index], value[index]);
    }
  }
  return value;
}

Parts add_wide(FunctionWriter& out, std::string_view name, const Parts& a, const Parts& b) {
  Parts sum;
  Part carry;
  for (std::size_t index = 0; index < a.size(); ++index) {
    const auto wraps = [&](const Part& before, const Part& after) {
      return name == op::add ? out.compare(op::less, after, before)
                             : out.compare(op::less, before, after);
    };
    const Part plain = out.apply(name, a[index], b[index]);
    const Part total = index == 0 ? plain : out.apply(name, plain, out.cast(carry, Scalar::u64));
    carry = wraps(a[index], plain);
    if (index != 0) carry = out.apply(op::bit_or, carry, wraps(plain, total));
    sum.push_back(fitted(out, total, a[index]));
  }
  return sum;
}

Parts multiply_wide(FunctionWriter& out, const Parts& a, const Parts& b) {
  Part high = out.apply("mul_hi", a[0], b[0]);
  high = out.apply(op::add, high, out.apply(op::multiply, a[0], b[1]));
  high = out.apply(op::add, high, out.apply(op::multiply, b[0], a[1]));
  return {out.apply(op::multiply, a[0], b[0]), fitted(out, high, a[1])};
}

/// The second of two parts, as a long or a ulong.
Part high_word(FunctionWriter& out, const Parts& parts, bool is_signed) {
  return is_signed ? out.cast(sign_extended(out, parts[1]), Scalar::i64)
                   : out.cast(parts[1], Scalar::u64);
}

Parts two_words() { return {shape_of(Scalar::u64), shape_of(Scalar::u64)}; }

Parts divide_wide(FunctionWriter& out, const Operator& row, const Parts& a, const Parts& b) {
  const Parts words =
      out.call("wide " + std::string(row.name), two_words(),
               {a[0], high_word(out, a, row.is_signed), b[0], high_word(out, b, row.is_signed)});
  return repack(out, words, a);
}

}  // namespace

Parts convert_wide(FunctionWriter& out, const Parts& from, const Parts& shape, bool is_signed) {
  if (from.size() > 2 || shape.size() > 2) {
    throw Unsupported{"a conversion between floating point and an integer of more than 128 bits"};
  }
  if (shape.size() == 1) {
    return out.call("wide to floating", shape, {from[0], high_word(out, from, is_signed)});
  }
  return repack(out, out.call("floating to wide", two_words(), {from[0]}), shape);
}

Part sign_extended(FunctionWriter& out, const Part& part) {
  if (part.scalar() == Scalar::boolean) {
    return out.apply(op::subtract, out.literal(shape_of(Scalar::i32), 0),
                     out.cast(part, Scalar::i32));
  }
  Part extended = part.with_sign(true);
  if (!part.is_odd()) return extended;
  extended.bits = shape_of(part.scalar()).bits;
  const unsigned unused = extended.bits - part.bits;
  return out.apply(op::shift_right, out.apply(op::shift_left, extended, unused), unused);
}

Parts repack(FunctionWriter& out, const Parts& from, const Parts& shape, int first_bit) {
  Parts result;
  for (const Part& part : shape) {
    result.push_back(bit_field(out, from, first_bit, part));
    first_bit += static_cast<int>(part.bits);
  }
  return result;
}

Parts sign_extend(FunctionWriter& out, const Parts& from, const Parts& shape) {
  if (shape.size() > 1) return repack(out, with_sign_fill(out, from, width_of(shape)), shape);
  return {fitted(out, out.cast(sign_extended(out, from[0]), shape[0].scalar()), shape[0])};
}

Parts integer_operation(FunctionWriter& out, Opcode opcode, const Parts& a, const Parts& b) {
  const Operator& row = *std::ranges::find(integer_operators, opcode, &Operator::opcode);
  if (a.size() == 1) {
    const auto operand = [&](const Part& part) {
      return row.is_signed ? sign_extended(out, part) : part;
    };
    return {fitted(out, out.apply(row.name, operand(a[0]), operand(b[0])), a[0])};
  }
  if (opcode == Opcode::add || opcode == Opcode::sub) return add_wide(out, row.name, a, b);
  if (opcode == Opcode::mul && a.size() == 2) return multiply_wide(out, a, b);
  if (opcode >= Opcode::shl && opcode <= Opcode::ashr) return shift_wide(out, opcode, a, b[0]);
  if (opcode < Opcode::bit_and) {
    if (a.size() == 2) return divide_wide(out, row, a, b);
    throw Unsupported{"the operator " + std::string(row.name) + " on integers of this width"};
  }
  Parts result;
  for (std::size_t index = 0; index < a.size(); ++index) {
    result.push_back(out.apply(row.name, a[index], b[index]));
  }
  return result;
}

Part compare_integers(FunctionWriter& out, Predicate predicate, const Parts& a, const Parts& b) {
  using enum Predicate;
  const bool is_signed = predicate >= sgt;
  const auto plain = static_cast<Predicate>(static_cast<unsigned>(predicate) - (is_signed ? 4 : 0));
  const bool is_swapped = plain == ugt || plain == uge;
  const std::string_view name = plain == eq                    ? op::equal
                                : plain == ne                  ? op::not_equal
                                : plain == ugt || plain == ult ? op::less
                                                               : op::less_or_equal;
  Part result;
  for (std::size_t index = 0; index < a.size(); ++index) {
    const auto operand = [&](const Parts& parts) {
      return is_signed && index + 1 == a.size() ? sign_extended(out, parts[index])
                                                : parts[index].address();
    };
    const Part left = operand(is_swapped ? b : a);
    const Part right = operand(is_swapped ? a : b);
    const Part here = out.compare(name, left, right);
    // The lower parts decide if these are equal.
    result = index == 0 ? here : out.choose(out.compare(op::equal, left, right), result, here);
  }
  return result;
}

}  // namespace clpersona::mockicd::lower
