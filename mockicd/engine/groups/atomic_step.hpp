#pragma once

// The step that every atomic function comes down to.

#include "mockicd/engine/groups/operation.hpp"

namespace clpersona::mockicd::engine {

struct Atomic {
  enum class Kind : std::uint8_t {
    load,              ///< (pointer)
    store,             ///< (pointer, value)
    exchange,          ///< (pointer, value)
    compare_exchange,  ///< (pointer, value, expected)
    combine,           ///< (pointer, value)
  };

  Kind kind;
  /// For the race detector: it publishes the work-item's earlier accesses without a fence.
  bool releases = false;
  Combine combine = nullptr;
};

/// Returns the value that the memory held.
Value emit_atomic(Emitter& emit, const Atomic& atomic, Scalar scalar, std::vector<Value> operands);

}  // namespace clpersona::mockicd::engine
