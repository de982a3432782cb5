// The work-item functions, and the barrier.

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

constexpr std::uint32_t axis_count = 3;

using OfGroup = std::uint64_t (*)(const WorkGroup& group, std::size_t axis);

/// A value of the work-group, to which each lane may add its local id.
struct IdQuery {
  OfGroup of_group;
  std::uint32_t axis;
  std::uint32_t local_id_mask;
};

template <class T>
void answer(const Step& step, Batch& batch) {
  const auto query = step.unpack<IdQuery>();
  const auto start = static_cast<T>(query.of_group(*batch.group, query.axis));
  const std::uint32_t* __restrict ids = batch.local_ids[query.axis] + batch.window_start;
  T* __restrict answers = batch.window<T>(step.result());
  const std::size_t end = in_whole_chunks(batch.window_size);
  for (std::size_t lane = 0; lane < end; ++lane)
    answers[lane] = start + (ids[lane] & query.local_id_mask);
}

Value ask(Emitter& emit, Scalar type, IdQuery query) {
  const Handler handler = size_of(type) == 8 ? vectorised<answer<std::uint64_t>>()
                                             : vectorised<answer<std::uint32_t>>();
  return emit.pure_step(handler, {type}, {}, Step::pack(query));
}

std::uint64_t zero(const WorkGroup& /*group*/, std::size_t /*axis*/) { return 0; }
std::uint64_t dimensions(const WorkGroup& group, std::size_t /*axis*/) {
  return group.launch.dimensions;
}
std::uint64_t global_offset(const WorkGroup& group, std::size_t axis) {
  return group.launch.offset[axis];
}
std::uint64_t global_size(const WorkGroup& group, std::size_t axis) {
  return group.launch.global_size[axis];
}
std::uint64_t enqueued_size(const WorkGroup& group, std::size_t axis) {
  return group.launch.local_size[axis];
}
std::uint64_t local_size(const WorkGroup& group, std::size_t axis) { return group.size[axis]; }
std::uint64_t group_id(const WorkGroup& group, std::size_t axis) { return group.id[axis]; }

std::uint64_t group_count(const WorkGroup& group, std::size_t axis) {
  return (global_size(group, axis) - 1) / enqueued_size(group, axis) + 1;
}

std::uint64_t group_start(const WorkGroup& group, std::size_t axis) {
  return group.id[axis] * enqueued_size(group, axis);
}

std::uint64_t first_global_id(const WorkGroup& group, std::size_t axis) {
  return global_offset(group, axis) + group_start(group, axis);
}

constexpr std::uint32_t with_local_id = UINT32_MAX;

/// `beyond` is the answer for a dimension that cannot exist.
template <OfGroup of_group, std::uint64_t beyond, std::uint32_t local_id_mask = 0>
Value by_dimension(Emitter& emit, const Call& call) {
  const Scalar type = call.result.scalar;
  require(size_of(type) >= 4);
  const std::optional<std::uint64_t> known = emit.literal(call[0]);
  Value value = emit.constant_bits(type, beyond);
  for (std::uint32_t axis = 0; axis < axis_count; ++axis) {
    if (known && *known != axis) continue;
    Value of_axis = ask(emit, type, {of_group, axis, local_id_mask});
    if (known) return of_axis;
    const Value is_axis = emit.call(op::equal, {Scalar::boolean}, {call[0], emit.constant(axis)});
    value = emit.call(op::choose, {type}, {is_axis, of_axis, value});
  }
  return value;
}

template <OfGroup start, OfGroup size>
Value linear_id(Emitter& emit, const Call& call) {
  const Scalar type = call.result.scalar;
  require(is_integer(type) && size_of(type) >= 4);
  Value id = ask(emit, type, {start, axis_count - 1, with_local_id});
  for (const std::uint32_t axis : {1, 0}) {
    id = emit.apply(op::add, {emit.apply(op::multiply, {id, ask(emit, type, {size, axis, 0})}),
                              ask(emit, type, {start, axis, with_local_id})});
  }
  return id;
}

Value get_work_dim(Emitter& emit, const Call& /*call*/) {
  return ask(emit, Scalar::u32, {dimensions, 0, 0});
}

Value barrier(Emitter& emit, const Call& call) {
  emit.barrier(call[0]);
  return {};
}

}  // namespace

BuiltinTable work_item_builtins() {
  static constexpr Builtin rows[] = {
      {"get_work_dim", get_work_dim},
      {"get_global_size", by_dimension<global_size, 1>},
      {"get_global_offset", by_dimension<global_offset, 0>},
      {"get_global_id", by_dimension<first_global_id, 0, with_local_id>},
      {"get_local_size", by_dimension<local_size, 1>},
      {"get_enqueued_local_size", by_dimension<enqueued_size, 1>},
      {"get_local_id", by_dimension<zero, 0, with_local_id>},
      {"get_num_groups", by_dimension<group_count, 1>},
      {"get_group_id", by_dimension<group_id, 0>},
      {"get_global_linear_id", linear_id<group_start, global_size>},
      {"get_local_linear_id", linear_id<zero, local_size>},
      {"barrier", barrier},
      {"work_group_barrier", barrier},
  };
  return rows;
}

}  // namespace clpersona::mockicd::engine
