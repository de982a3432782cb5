#pragma once

// The operations that reductions, scans and atomic functions name, on the bits of any scalar.

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {

using Combine = std::uint64_t (*)(std::uint64_t, std::uint64_t);

struct Operation {
  Combine combine = nullptr;
  std::uint64_t identity = 0;
};

/// `name` is add, sub, mul, min, max, and, or or xor.
Operation operation_named(std::string_view name, Scalar scalar);

/// A reduction or a scan, and the value that each work-item contributes to it.
struct Collective {
  enum class Kind : std::uint8_t { reduce, inclusive_scan, exclusive_scan };

  /// Of a function whose name ends like "reduce_add", "scan_exclusive_logical_or" or "_any".
  static Collective of(Emitter& emit, const Call& call);

  Kind kind;
  Operation operation;
  Value operand;
};

/// Combines values in order. The identity takes no part, because 0 + -0 is not -0.
class Accumulator {
 public:
  explicit Accumulator(const Operation& operation)
      : combine_(operation.combine), total_(operation.identity) {}

  /// Returns the scan's result for this value.
  std::uint64_t add(std::uint64_t value, Collective::Kind kind) {
    const std::uint64_t before = total_;
    total_ = is_empty_ ? value : combine_(total_, value);
    is_empty_ = false;
    return kind == Collective::Kind::exclusive_scan ? before : total_;
  }
  std::uint64_t total() const { return total_; }

 private:
  Combine combine_;
  std::uint64_t total_;
  bool is_empty_ = true;
};

/// The argument, which must be a scalar, converted to `to`.
Value scalar_argument(Emitter& emit, const Call& call, std::size_t index, Scalar to);

/// Emits a collective of the whole work-group. `flags` is the cl_mem_fence_flags of its barrier.
Value across_work_group(Emitter& emit, const Collective& collective, std::uint32_t flags);

}  // namespace clpersona::mockicd::engine
