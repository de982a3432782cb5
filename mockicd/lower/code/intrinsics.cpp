// LLVM's own intrinsics, as the engine's operators and OpenCL's built-in functions. clang makes
// them from its __builtin_ functions, and llvm-spirv from some instructions.

#include <algorithm>

#include "mockicd/lower/code/integers.hpp"
#include "mockicd/lower/code/values.hpp"

namespace clpersona::mockicd::lower {
namespace {

struct Equivalent {
  std::string_view intrinsic;
  std::string_view function;
  unsigned argument_count;
  bool is_signed = false;
};

constexpr Equivalent equivalents[] = {{"abs", "abs", 1, true},
                                      {"acos", "acos", 1},
                                      {"asin", "asin", 1},
                                      {"atan", "atan", 1},
                                      {"atan2", "atan2", 2},
                                      {"bitreverse", op::reverse_bits, 1},
                                      {"bswap", op::reverse_bytes, 1},
                                      {"ceil", "ceil", 1},
                                      {"copysign", "copysign", 2},
                                      {"cos", "cos", 1},
                                      {"cosh", "cosh", 1},
                                      {"ctlz", "clz", 1},
                                      {"ctpop", "popcount", 1},
                                      {"cttz", "ctz", 1},
                                      {"debugtrap", op::unreachable, 0},
                                      {"exp", "exp", 1},
                                      {"exp10", "exp10", 1},
                                      {"exp2", "exp2", 1},
                                      {"fabs", "fabs", 1},
                                      {"floor", "floor", 1},
                                      {"fma", "fma", 3},
                                      {"fmuladd", op::multiply_add, 3},
                                      {"fshl", op::funnel_shift_left, 3},
                                      {"fshr", op::funnel_shift_right, 3},
                                      {"ldexp", "ldexp", 2, true},
                                      {"log", "log", 1},
                                      {"log10", "log10", 1},
                                      {"log2", "log2", 1},
                                      {"maxnum", "fmax", 2},
                                      {"memcpy", op::copy_bytes, 3},
                                      {"memcpy.inline", op::copy_bytes, 3},
                                      {"memmove", op::copy_bytes, 3},
                                      {"memset", op::fill_bytes, 3},
                                      {"minnum", "fmin", 2},
                                      {"nearbyint", "rint", 1},
                                      {"pow", "pow", 2},
                                      {"powi", "pown", 2, true},
                                      {"rint", "rint", 1},
                                      {"round", "round", 1},
                                      {"roundeven", "rint", 1},
                                      {"sadd.sat", "add_sat", 2, true},
                                      {"sin", "sin", 1},
                                      {"sinh", "sinh", 1},
                                      {"smax", "max", 2, true},
                                      {"smin", "min", 2, true},
                                      {"sqrt", "sqrt", 1},
                                      {"ssub.sat", "sub_sat", 2, true},
                                      {"tan", "tan", 1},
                                      {"tanh", "tanh", 1},
                                      {"trap", op::unreachable, 0},
                                      {"trunc", "trunc", 1},
                                      {"uadd.sat", "add_sat", 2},
                                      {"umax", "max", 2},
                                      {"umin", "min", 2},
                                      {"usub.sat", "sub_sat", 2}};

/// Those that start so have no effect, and return zero.
constexpr std::string_view hints[] = {
    "assume",    "dbg.",     "donothing",  "experimental.noalias.", "invariant.", "is.constant",
    "lifetime.", "prefetch", "sideeffect", "var.annotation"};
/// Those that start so return their first argument.
constexpr std::string_view identities[] = {"annotation", "arithmetic.fence", "expect",
                                           "ptr.annotation"};

Parts call_equivalent(Values& out, llvm::Value call, const Equivalent& row) {
  std::vector<Argument> arguments;
  for (unsigned index = 0; index < row.argument_count; ++index) {
    Parts parts = out.operand(call, index);
    const bool is_wide = parts.size() > std::max(1U, element_count(llvm::TypeOf(call)));
    if (is_wide || parts.front().is_odd()) {
      throw Unsupported{"llvm." + std::string(row.intrinsic) + " of an integer of this width"};
    }
    for (Part& part : parts) part = row.is_signed ? part.with_sign(true) : part;
    arguments.emplace_back(parts);
  }
  return out.call(row.function, out.shape(call), arguments);
}

/// `name` is like "sadd.with.overflow".
Parts with_overflow(Values& out, llvm::Value call, std::string_view name) {
  const Parts left = out.operand(call, 0);
  if (left.size() != 1) throw Unsupported{"llvm." + std::string(name) + " of this type"};
  const std::string_view verb = name.substr(1, 3);
  const Opcode opcode = verb == "add" ? Opcode::add : verb == "sub" ? Opcode::sub : Opcode::mul;
  const unsigned bits = left.front().bits;
  const Parts wide = bits <= 32 ? Parts{shape_of(Scalar::u64)} : Parts(2, shape_of(Scalar::u64));
  const auto widened = [&](const Parts& value) {
    return name.starts_with('s') ? sign_extend(out, value, wide) : repack(out, value, wide);
  };
  const Parts exact = integer_operation(out, opcode, widened(left), widened(out.operand(call, 1)));
  const Parts result = repack(out, exact, left);
  return {result.front(), compare_integers(out, Predicate::ne, widened(result), exact)};
}

/// The mask has a bit for each class: two for NaN, and then those from -infinity to +infinity.
Part is_in_classes(Values& out, const Part& value, std::uint64_t mask) {
  const unsigned fraction_bits = value.bits == 16 ? 10 : value.bits == 32 ? 23 : 52;
  const std::uint64_t sign = std::uint64_t{1} << (value.bits - 1);
  const std::uint64_t normal = std::uint64_t{1} << fraction_bits;
  const std::uint64_t infinity = sign - normal;
  // Where each class starts, with its bits in the mask for positive and for negative numbers.
  const struct {
    std::uint64_t start;
    unsigned bit[2];
  } classes[] = {{0, {6, 5}},
                 {1, {7, 4}},
                 {normal, {8, 3}},
                 {infinity, {9, 2}},
                 {infinity + 1, {0, 0}},
                 {infinity + normal / 2, {1, 1}}};
  const Part bits = value.as(integer_shape(value.bits).scalar());
  Part is_in = out.literal(shape_of(Scalar::boolean), 0);
  for (const unsigned is_negative : {0, 1}) {
    for (const auto& [start, bit] : classes) {
      is_in = out.choose(out.compare(op::less, bits, out.literal(bits, is_negative * sign + start)),
                         is_in, out.literal(is_in, mask >> bit[is_negative]));
    }
  }
  return is_in;
}

}  // namespace

std::optional<Parts> lower_intrinsic(Values& out, llvm::Value call, std::string_view name) {
  name.remove_prefix(std::string_view("llvm.").size());
  const auto* row = std::ranges::find(equivalents, name, &Equivalent::intrinsic);
  if (row != std::end(equivalents)) return call_equivalent(out, call, *row);
  const auto starts_name = [&](std::string_view start) { return name.starts_with(start); };
  if (std::ranges::any_of(hints, starts_name)) return out.zeros(out.shape(call));
  if (std::ranges::any_of(identities, starts_name)) return out.operand(call, 0);
  if (name.ends_with(".with.overflow")) return with_overflow(out, call, name);
  if (name == "convert.to.fp16") {
    return Parts{out.cast(out.operand(call, 0).front(), Scalar::f16).as(Scalar::u16)};
  }
  if (name == "convert.from.fp16") {
    return Parts{
        out.cast(out.operand(call, 0).front().as(Scalar::f16), out.shape(call).front().scalar())};
  }
  if (name != "is.fpclass") return std::nullopt;
  Parts parts = out.operand(call, 0);
  for (Part& part : parts)
    part = is_in_classes(out, part, llvm::ConstIntGetZExtValue(llvm::GetOperand(call, 1)));
  return parts;
}

}  // namespace clpersona::mockicd::lower
