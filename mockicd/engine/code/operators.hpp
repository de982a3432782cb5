#pragma once

// The callees of lowered code that are not functions of OpenCL C. T is a scalar or a vector, and B
// has as many booleans. The type of the first operand says whether an operation is signed.

#include <string_view>

namespace clpersona::mockicd::engine::op {

// T (T, T). Booleans have only the bitwise ones. A shift's count is taken modulo the width.
inline constexpr std::string_view add = "+";
inline constexpr std::string_view subtract = "-";
inline constexpr std::string_view multiply = "*";
inline constexpr std::string_view divide = "/";
inline constexpr std::string_view remainder = "%";  ///< of integers
inline constexpr std::string_view shift_left = "<<";
inline constexpr std::string_view shift_right = ">>";
inline constexpr std::string_view bit_and = "&";
inline constexpr std::string_view bit_or = "|";
inline constexpr std::string_view bit_xor = "^";

// B (T, T), with C's results for NaN.
inline constexpr std::string_view equal = "==";
inline constexpr std::string_view not_equal = "!=";
inline constexpr std::string_view less = "<";
inline constexpr std::string_view less_or_equal = "<=";

/// T (T), of floating-point numbers.
inline constexpr std::string_view negate = "unary -";
/// T (B or one boolean, T, T). T may be a pointer.
inline constexpr std::string_view choose = "?:";
/// T (T, T, T): a * b + c, which the device may fuse.
inline constexpr std::string_view multiply_add = "* +";
// T (T, T, T), as LLVM's fshl and fshr.
inline constexpr std::string_view funnel_shift_left = "funnel <<";
inline constexpr std::string_view funnel_shift_right = "funnel >>";
// T (T)
inline constexpr std::string_view reverse_bytes = "reverse bytes";
inline constexpr std::string_view reverse_bits = "reverse bits";

/// U (T): C's conversion of each component. A boolean is 0 or 1, and an integer's lowest bit.
inline constexpr std::string_view cast = "(cast)";
/// U (T): the same bits. Both have the same size, counting three components as three.
inline constexpr std::string_view reinterpret = "(as type)";

/// pointer (pointer, any integer, a literal long): adds the product, in bytes.
inline constexpr std::string_view advance = "pointer +";
/// pointer (ulong): finds the address's region. A pointer is loaded from memory as an integer.
inline constexpr std::string_view to_pointer = "(pointer)";
// T (pointer) and void (pointer, T). The components are adjacent, and T is not a pointer.
inline constexpr std::string_view load = "(load)";
inline constexpr std::string_view store = "(store)";
inline constexpr std::string_view volatile_load = "(volatile load)";
inline constexpr std::string_view volatile_store = "(volatile store)";
/// void (to, from, uint or ulong size). The two may overlap.
inline constexpr std::string_view copy_bytes = "(copy)";
/// void (pointer, uchar, uint or ulong size)
inline constexpr std::string_view fill_bytes = "(fill)";

/// See Callee::symbol. The operands are the inputs, and the results the outputs.
inline constexpr std::string_view assembly = "(asm)";
/// A trap, or a place that the language says is never reached. It is told, and the lane goes on.
inline constexpr std::string_view unreachable = "(unreachable)";
/// The launch cannot be modelled if a lane gets here. Callee::symbol names the construct.
inline constexpr std::string_view unmodelled = "(unmodelled)";

}  // namespace clpersona::mockicd::engine::op
