// The functions that read another work-item of the sub-group. Where the specification leaves the
// result undefined, an id wraps around the sub-group, and a work-item that is not active gives 0.

#include "mockicd/engine/groups/sub_group.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// (sub-group local id, the components of a value)
template <class T>
void shuffle_lanes(const Step& step, Batch& batch) {
  const std::uint32_t size = max_sub_group_size(*batch.group);
  const std::uint32_t* ids = batch.lanes<std::uint32_t>(step.operand(0));
  for_each_sub_group(batch, [&](std::uint32_t start, const Mask& members) {
    for (const std::uint32_t lane : members) {
      const std::uint64_t source =
          std::uint64_t{start} + (ids[lane] < size ? ids[lane] : ids[lane] % size);
      const bool is_active = source < max_lanes && members.has(source);
      for (std::size_t component = 0; component < step.result_count; ++component) {
        batch.lanes<T>(step.result(component))[lane] =
            is_active ? batch.lanes<T>(step.operand(1 + component))[source] : 0;
      }
    }
  });
}

Value read_from(Emitter& emit, const Value& value, const Value& id) {
  require(!value.type.is_pointer() && !value.registers.empty());
  return emit.step(
      value.type.is_wide(0) ? shuffle_lanes<std::uint64_t> : shuffle_lanes<std::uint32_t>,
      value.type, {id, value});
}

Value uint_argument(Emitter& emit, const Call& call, std::size_t index) {
  return scalar_argument(emit, call, index, Scalar::u32);
}

Value broadcast(Emitter& emit, const Call& call) {
  gather_whole_sub_group(emit, call);
  return read_from(emit, call[0], uint_argument(emit, call, 1));
}

Value shuffle(Emitter& emit, const Call& call) {
  emit.gather_sub_group();
  return read_from(emit, call[0], uint_argument(emit, call, 1));
}

template <const std::string_view& operation>
Value shuffle_relative(Emitter& emit, const Call& call) {
  emit.gather_sub_group();
  return read_from(emit, call[0],
                   emit.apply(operation, {sub_group_local_id(emit), uint_argument(emit, call, 1)}));
}

/// Intel's take the lanes beyond the end of one value from another.
template <bool is_up>
Value shuffle_two(Emitter& emit, const Call& call) {
  emit.gather_sub_group();
  require(call[0].type == call[1].type);
  const Value size = max_sub_group_size(emit);
  Value id = emit.apply(is_up ? op::subtract : op::add,
                        {sub_group_local_id(emit), uint_argument(emit, call, 2)});
  if (is_up) id = emit.apply(op::add, {id, size});
  return emit.call(op::choose, call[0].type,
                   {emit.call(op::less, {Scalar::boolean}, {id, size}),
                    read_from(emit, call[0], id), read_from(emit, call[1], id)});
}

/// Qualcomm's stay within a cluster, and give their last argument for a lane beyond it.
template <const std::string_view& operation>
Value shuffle_or_default(Emitter& emit, const Call& call) {
  emit.gather_sub_group();
  require(call[0].type == call[3].type);
  const Value width = uint_argument(emit, call, 2);
  const Value size =
      emit.map([](std::uint32_t some, std::uint32_t all) { return some != 0 ? some : all; }, width,
               max_sub_group_size(emit));
  const Value id = sub_group_local_id(emit);
  const Value position = emit.apply(op::remainder, {id, size});
  const Value source = emit.apply(operation, {position, uint_argument(emit, call, 1)});
  const Value start = emit.apply(op::subtract, {id, position});
  return emit.call(op::choose, call[0].type,
                   {emit.call(op::less, {Scalar::boolean}, {source, size}),
                    read_from(emit, call[0], emit.apply(op::add, {start, source})), call[3]});
}

std::uint32_t rotated(std::uint32_t id, std::int32_t delta, std::uint32_t cluster_size) {
  const std::int64_t size = std::max(cluster_size, 1U);
  return static_cast<std::uint32_t>(id - id % size + (id + delta % size + size) % size);
}

Value rotate(Emitter& emit, const Call& call) {
  emit.gather_sub_group();
  const Value size = call.size() > 2 ? uint_argument(emit, call, 2) : max_sub_group_size(emit);
  return read_from(
      emit, call[0],
      emit.map_active(rotated, sub_group_local_id(emit), uint_argument(emit, call, 1), size));
}

void find_first_active(const Step& step, Batch& batch) {
  for_each_sub_group(batch, [&](std::uint32_t start, const Mask& members) {
    for (const std::uint32_t lane : members) {
      batch.set(step.result(), lane, members.lowest() - start);
    }
  });
}

Value first_active_id(Emitter& emit) {
  emit.gather_sub_group();
  return emit.step(find_first_active, {Scalar::u32}, {});
}

Value broadcast_first(Emitter& emit, const Call& call) {
  return read_from(emit, call[0], first_active_id(emit));
}

Value elect(Emitter& emit, const Call& /*call*/) {
  return emit.call(op::equal, {Scalar::boolean}, {first_active_id(emit), sub_group_local_id(emit)});
}

Value all_equal(Emitter& emit, const Call& call) {
  require(call[0].registers.size() == 1);
  const Value is_equal =
      emit.call(op::equal, {Scalar::boolean}, {broadcast_first(emit, call), call[0]});
  return emit.call("sub_group_non_uniform_all", {Scalar::i32}, {is_equal.as(Scalar::i32)});
}

}  // namespace

BuiltinTable sub_group_shuffle_builtins() {
  static constexpr Builtin table[] = {
      {"sub_group_broadcast", broadcast},
      {"sub_group_broadcast_first", broadcast_first},
      {"sub_group_non_uniform_broadcast", shuffle},
      {"sub_group_elect", elect},
      {"sub_group_non_uniform_all_equal", all_equal},
      {"sub_group_shuffle", shuffle},
      {"sub_group_shuffle_xor", shuffle_relative<op::bit_xor>},
      {"sub_group_shuffle_up", shuffle_relative<op::subtract>},
      {"sub_group_shuffle_down", shuffle_relative<op::add>},
      {"sub_group_rotate", rotate},
      {"sub_group_clustered_rotate", rotate},
      {"intel_sub_group_broadcast", broadcast},
      {"intel_sub_group_shuffle", shuffle},
      {"intel_sub_group_shuffle_xor", shuffle_relative<op::bit_xor>},
      {"intel_sub_group_shuffle_up", shuffle_two<true>},
      {"intel_sub_group_shuffle_down", shuffle_two<false>},
      {"qcom_sub_group_shuffle_xor", shuffle_or_default<op::bit_xor>},
      {"qcom_sub_group_shuffle_up", shuffle_or_default<op::subtract>},
      {"qcom_sub_group_shuffle_down", shuffle_or_default<op::add>},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
