#pragma once

// The scheduler's own loops over lanes: between masks and registers, and moves under a mask.

#include "mockicd/engine/core/batch.hpp"

namespace clpersona::mockicd::engine {

/// Copies the active lanes of its operand, and leaves the other lanes of its result alone.
Step move_step(bool is_wide);

struct Masking {
  /// Sets Batch::enabled within the window.
  void (*expand)(Batch& batch);
  // The lanes of the window whose register holds a value.
  Mask (*narrow_equal)(const Batch& batch, Slot slot, std::uint64_t value);
  Mask (*wide_equal)(const Batch& batch, Slot slot, std::uint64_t value);
  /// Runs steps that came from move_step().
  void (*move_all)(Batch& batch, const Step* moves, std::size_t count);
};

/// The fastest that this processor has.
Masking masking();

}  // namespace clpersona::mockicd::engine
