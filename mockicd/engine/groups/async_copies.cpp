// Copies between global and local memory. When the whole group has asked for one, its first
// work-item makes it at once. Waiting for it is then a barrier.

#include "mockicd/engine/core/race_detector.hpp"
#include "mockicd/engine/groups/operation.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// The operands of a copy's step. Lengths and areas are in elements.
enum Operand : std::uint8_t {
  destination = 0,
  source = 2,
  element_size = 4,
  elements_per_line,
  lines,
  planes,
  source_line_length,
  source_plane_area,
  destination_line_length,
  destination_plane_area,
  rank_in_group,
};

class Copy {
 public:
  Copy(const Step& step, const Batch& batch, std::uint32_t lane)
      : step_(step),
        batch_(batch),
        lane_(lane),
        to_(batch.region_of(step, destination, lane)),
        from_(batch.region_of(step, source, lane)),
        elements_left_(2 * (to_.space == Space::local ? to_ : from_).size + 1) {}

  void run() {
    const std::uint64_t size = get(element_size);
    if (size == 0 || get(elements_per_line) == 0 || get(lines) == 0) return;
    for (std::uint64_t plane = 0; plane < get(planes); ++plane) {
      for (std::uint64_t line = 0; line < get(lines); ++line) {
        const auto start = [&](Operand pointer, Operand line_length, Operand plane_area) {
          return get(pointer) + (line * get(line_length) + plane * get(plane_area)) * size;
        };
        copy_line(start(destination, destination_line_length, destination_plane_area),
                  start(source, source_line_length, source_plane_area), size);
        if (elements_left_ == 0) {
          batch_.report(step_, lane_, Problem::out_of_bounds_write, to_.name,
                        [] { return "copies more elements than its local memory holds"; });
          return;
        }
      }
    }
  }

 private:
  std::uint64_t get(Operand operand) const {
    return batch_.get<std::uint64_t>(step_.operand(operand), lane_);
  }

  void copy_line(std::uint64_t to, std::uint64_t from, std::uint64_t size) {
    const std::uint64_t count = std::min(get(elements_per_line), elements_left_);
    elements_left_ -= count;
    // The race detector tells unwritten memory only if no byte of an access was written.
    if (batch_.group->races == nullptr && count <= to_.size / size &&
        to_.contains(to, count * size) && from_.contains(from, count * size)) {
      copy_bytes(to, from, count * size);
      return;
    }
    for (std::uint64_t index = 0; index < count; ++index) {
      copy_bytes(to + index * size, from + index * size, size);
    }
  }

  void copy_bytes(std::uint64_t to, std::uint64_t from, std::uint64_t size) const {
    const std::byte* input = batch_.access(step_, lane_, from_, from, size, Access::read);
    std::byte* output = batch_.access(step_, lane_, to_, to, size, Access::write);
    if (output == nullptr) return;
    input != nullptr ? std::memmove(output, input, size) : std::memset(output, 0, size);
  }

  const Step& step_;
  const Batch& batch_;
  std::uint32_t lane_;
  const Region& to_;
  const Region& from_;
  std::uint64_t elements_left_;  ///< ends a copy whose count is wild
};

void copy_for_group(const Step& step, Batch& batch) {
  for (const std::uint32_t lane : batch.active) {
    if (batch.get<std::uint32_t>(step.operand(rank_in_group), lane) == 0) {
      Copy(step, batch, lane).run();
    }
  }
}

/// `operands` are in the order of Operand. The result is the call's event.
Value emit_copy(Emitter& emit, const Call& call, std::vector<Value> operands) {
  const Collective rank{Collective::Kind::exclusive_scan, operation_named("add", Scalar::u32),
                        emit.constant(1U)};
  operands.push_back(across_work_group(emit, rank, 0));
  emit.step(copy_for_group, {}, operands);
  return call[call.size() - 1];
}

Value size_argument(Emitter& emit, const Call& call, std::size_t index) {
  return scalar_argument(emit, call, index, Scalar::u64);
}

Value size_of_pointee(Emitter& emit, const Value& pointer) {
  require(pointer.scalar() != Scalar::none);
  const std::uint64_t count = pointer.count() == 3 ? 4 : pointer.count();
  return emit.constant<std::uint64_t>(count * size_of(pointer.scalar()));
}

Value contiguous_copy(Emitter& emit, const Call& call) {
  require(call.size() == 4);
  const Value one = emit.constant<std::uint64_t>(1);
  return emit_copy(emit, call,
                   {call.pointer(0), call.pointer(1), size_of_pointee(emit, call[0]),
                    size_argument(emit, call, 2), one, one, one, one, one, one});
}

/// The stride belongs to the global memory.
Value strided_copy(Emitter& emit, const Call& call) {
  require(call.size() == 5);
  if (emit.literal(size_argument(emit, call, 3)) == 1) {
    return contiguous_copy(emit, {call.name, call.result, {call[0], call[1], call[2], call[4]}});
  }
  const Value one = emit.constant<std::uint64_t>(1);
  const Value stride = size_argument(emit, call, 3);
  const bool gathers = call[0].type.space == Space::local;
  return emit_copy(emit, call,
                   {call.pointer(0), call.pointer(1), size_of_pointee(emit, call[0]), one,
                    size_argument(emit, call, 2), one, gathers ? stride : one, one,
                    gathers ? one : stride, one});
}

template <std::size_t dimensions>
Value block_copy(Emitter& emit, const Call& call) {
  require(call.size() == (dimensions == 2 ? 10 : 13));
  const auto at = [&](std::size_t index) { return size_argument(emit, call, index); };
  const auto start = [&](std::size_t index) {
    return emit.advance(call.pointer(index), emit.apply(op::multiply, {at(index + 1), at(4)}), 1);
  };
  if (dimensions == 3) {
    return emit_copy(
        emit, call, {start(0), start(2), at(4), at(5), at(6), at(7), at(8), at(9), at(10), at(11)});
  }
  const Value one = emit.constant<std::uint64_t>(1);
  return emit_copy(emit, call,
                   {start(0), start(2), at(4), at(5), at(6), one, at(7), one, at(8), one});
}

Value wait_for_copies(Emitter& emit, const Call& /*call*/) {
  emit.barrier(emit.constant(local_fence | global_fence));
  return {};
}

Value nothing(Emitter& /*emit*/, const Call& /*call*/) { return {}; }

}  // namespace

BuiltinTable async_copy_builtins() {
  static constexpr Builtin table[] = {
      {"async_work_group_copy", contiguous_copy},
      {"async_work_group_strided_copy", strided_copy},
      {"async_work_group_copy_2D2D", block_copy<2>},
      {"async_work_group_copy_3D3D", block_copy<3>},
      {"async_work_group_copy_fence", nothing},
      {"wait_group_events", wait_for_copies},
      {"intel_sub_group_block_prefetch_*", nothing},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
