#pragma once

// What the specification leaves open, and a profile may say. The defaults are for a device on which
// nothing was observed. docs/conduct.md describes the kernel facts that these come from.

#include <array>

#include "mockicd/engine/code/type.hpp"

namespace clpersona::mockicd::engine {

/// The result of a division by zero, or of a conversion of NaN.
enum class Substitute : std::uint8_t {
  zero,
  all_ones,
  dividend,
  top_bit,
  narrow_all_ones,     ///< only 32 ones if the dividend fits in 32 bits
  top_bit_in_64_bits,  ///< zero for smaller types
};

/// What a floating-point number becomes if an integer type cannot hold it.
enum class OutOfRange : std::uint8_t { saturates, lowest, highest };

struct IntegerResults {
  Substitute quotient_by_zero = Substitute::zero;
  Substitute remainder_by_zero = Substitute::zero;
  /// The lowest value divided by -1 gives 0, instead of wrapping.
  bool quotient_overflows_to_zero = false;
  /// A cast converts to this wider type and keeps the low bits. None for a direct one.
  Scalar converts_through = Scalar::none;
  OutOfRange out_of_range = OutOfRange::saturates;
};

struct OpenResults {
  const IntegerResults& of(Scalar integer) const { return integers.at(index_of(integer)); }
  IntegerResults& of(Scalar integer) { return integers.at(index_of(integer)); }

  std::array<IntegerResults, 8> integers{};
  // For conversions that saturate.
  Substitute float_nan_to_integer = Substitute::zero;
  Substitute double_nan_to_integer = Substitute::zero;
  /// Without _sat, convert_char and its relatives still saturate to their own type.
  bool convert_saturates = false;
  bool mul24_uses_low_bits = false;
  bool mad24_uses_low_bits = false;

  bool flushes_float_denormals = false;
  /// Every float or half NaN that arithmetic gives has all bits set but the sign.
  bool has_one_nan = false;
  bool fuses_mad = true;
  /// Within one expression.
  bool fuses_multiply_add = true;

  bool filters_with_8_bit_weights = false;
  bool writes_norms_with_guard_bits = false;
  bool writes_halves_toward_zero = false;

  /// Work-items at a barrier go on when all the others have returned.
  bool barrier_ignores_returned = true;
  /// A lane that spins lets the other lanes of its sub-group run.
  bool lanes_progress_independently = true;
  /// Of lanes that store to one address at once, the first has its way instead of the last.
  bool first_store_wins = false;

 private:
  static std::size_t index_of(Scalar integer) {
    return static_cast<std::size_t>(integer) - static_cast<std::size_t>(Scalar::i8);
  }
};

}  // namespace clpersona::mockicd::engine
