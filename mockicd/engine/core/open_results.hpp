#pragma once

// What the specification leaves open, and a profile may say. The defaults are for a device on which
// nothing was observed.

#include <cstdint>

namespace clpersona::mockicd::engine {

struct OpenResults {
  bool flushes_float_denormals = false;
  /// Every float or half NaN that arithmetic gives has all bits set but the sign.
  bool has_one_nan = false;
  bool fuses_mad = false;
  /// Within one expression.
  bool fuses_multiply_add = false;
  bool mul24_uses_low_bits = false;
  /// Work-items at a barrier go on when all the others have returned.
  bool barrier_ignores_returned = true;
  /// A lane that spins lets the other lanes of its sub-group run.
  bool lanes_progress_independently = true;
};

}  // namespace clpersona::mockicd::engine
