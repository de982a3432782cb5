#pragma once

// Integers of any width, which LLVM has and OpenCL C has not. Each is the parts of one integer.

#include "mockicd/lower/code/function_writer.hpp"

namespace clpersona::mockicd::lower {

/// The values of LLVMIntPredicate.
enum class Predicate : unsigned { eq = 32, ne, ugt, uge, ult, ule, sgt, sge, slt, sle };

/// As a signed value of its type.
Part sign_extended(FunctionWriter& out, const Part& part);

/// The bits of `from`, from `first_bit` on, as parts like `shape`. Those outside `from` are zero.
Parts repack(FunctionWriter& out, const Parts& from, const Parts& shape, int first_bit = 0);
Parts sign_extend(FunctionWriter& out, const Parts& from, const Parts& shape);

/// Between floating point and an integer of several parts. Throws Unsupported.
Parts convert_wide(FunctionWriter& out, const Parts& from, const Parts& shape, bool is_signed);

/// Throws Unsupported.
Parts integer_operation(FunctionWriter& out, Opcode opcode, const Parts& a, const Parts& b);
/// Also of pointers.
Part compare_integers(FunctionWriter& out, Predicate predicate, const Parts& a, const Parts& b);

}  // namespace clpersona::mockicd::lower
