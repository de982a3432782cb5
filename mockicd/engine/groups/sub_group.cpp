// The work-item functions of sub-groups, their barrier, and their reductions and scans.

#include "mockicd/engine/groups/sub_group.hpp"

#include "mockicd/engine/core/race_detector.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

std::uint32_t enqueued_items(const WorkGroup& group) {
  const Extent& size = group.launch.local_size;
  return static_cast<std::uint32_t>(size[0] * size[1] * size[2]);
}

std::uint32_t enqueued_sub_groups(const WorkGroup& group) {
  return (enqueued_items(group) - 1) / max_sub_group_size(group) + 1;
}

std::uint32_t sub_group_count(const WorkGroup& group) {
  return (group.item_count - 1) / group.sub_group_size + 1;
}

std::uint32_t size_of_sub_group(const WorkGroup& group, std::uint32_t id) {
  return std::min(group.sub_group_size, group.item_count - id * group.sub_group_size);
}

template <std::uint32_t (*answer)(const WorkGroup&)>
void fill_for_group(const Step& step, Batch& batch) {
  std::fill_n(batch.lanes<std::uint32_t>(step.result()), batch.width, answer(*batch.group));
}

enum class Query : std::uint8_t { id, local_id, size };

template <Query query>
void fill_for_items(const Step& step, Batch& batch) {
  const WorkGroup& group = *batch.group;
  std::uint32_t id = batch.first_item / group.sub_group_size;
  std::uint32_t local_id = batch.first_item % group.sub_group_size;
  for (std::uint32_t lane = 0; lane < batch.width; ++lane) {
    batch.set(step.result(), lane,
              query == Query::id         ? id
              : query == Query::local_id ? local_id
                                         : size_of_sub_group(group, id));
    if (++local_id == group.sub_group_size) {
      local_id = 0;
      ++id;
    }
  }
}

template <Handler handler>
Value query(Emitter& emit, const Call& /*call*/) {
  return emit.step(handler, {Scalar::u32}, {});
}

void check_all_are_here(const Step& step, Batch& batch) {
  for_each_sub_group(batch, [&](std::uint32_t start, const Mask& members) {
    const WorkGroup& group = *batch.group;
    const std::uint32_t size =
        size_of_sub_group(group, (batch.first_item + start) / group.sub_group_size);
    if (members.count() == size) return;
    batch.report(step, members.lowest(), Problem::divergent_barrier, {}, [&] {
      return format("calls {} with only {} of the {} work-items of its sub-group",
                    *step.unpack<const std::string*>(), members.count(), size);
    });
  });
}

void note_barrier(const Step& step, Batch& batch) {
  if (batch.group->races == nullptr) return;
  batch.group->races->note_sub_group_barrier(
      batch, batch.get<std::uint32_t>(step.operand(0), batch.active.lowest()));
}

Value barrier(Emitter& emit, const Call& call) {
  const Value flags = scalar_argument(emit, call, 0, Scalar::u32);
  gather_whole_sub_group(emit, call);
  if (emit.settings.is_strict) emit.step(note_barrier, {}, {flags});
  return {};
}

/// (value, the size of a cluster)
template <class T, Collective::Kind kind>
void combine_lanes(const Step& step, Batch& batch) {
  const auto operation = step.unpack<Operation>();
  const T* operands = batch.lanes<T>(step.operand(0));
  T* results = batch.lanes<T>(step.result());
  const auto combine_cluster = [&](std::uint32_t /*start*/, const Mask& members) {
    Accumulator accumulator(operation);
    for (const std::uint32_t lane : members) {
      results[lane] = static_cast<T>(accumulator.add(operands[lane], kind));
    }
    if (kind != Collective::Kind::reduce) return;
    for (const std::uint32_t lane : members) results[lane] = static_cast<T>(accumulator.total());
  };
  for_each_sub_group(batch, [&](std::uint32_t start, const Mask& members) {
    for_each_cluster(members, start, batch.get<std::uint32_t>(step.operand(1), members.lowest()),
                     combine_cluster);
  });
}

template <class T>
constexpr Handler combiners[] = {combine_lanes<T, Collective::Kind::reduce>,
                                 combine_lanes<T, Collective::Kind::inclusive_scan>,
                                 combine_lanes<T, Collective::Kind::exclusive_scan>};

template <bool is_uniform>
Value reduce_or_scan(Emitter& emit, const Call& call) {
  const auto [kind, operation, operand] = Collective::of(emit, call);
  const Value cluster_size =
      call.size() > 1 ? scalar_argument(emit, call, 1, Scalar::u32) : emit.constant(max_lanes);
  is_uniform ? gather_whole_sub_group(emit, call) : emit.gather_sub_group();
  const Handler* handlers =
      operand.type.is_wide(0) ? combiners<std::uint64_t> : combiners<std::uint32_t>;
  return emit.step(handlers[static_cast<std::size_t>(kind)], operand.type, {operand, cluster_size},
                   Step::pack(operation));
}

}  // namespace

std::uint32_t max_sub_group_size(const WorkGroup& group) {
  const std::uint32_t size = group.launch.sub_group_size;
  return size != 0 ? size : std::max(enqueued_items(group), 1U);
}

Value sub_group_local_id(Emitter& emit) { return query<fill_for_items<Query::local_id>>(emit, {}); }

Value max_sub_group_size(Emitter& emit) {
  return query<fill_for_group<max_sub_group_size>>(emit, {});
}

void gather_whole_sub_group(Emitter& emit, const Call& call) {
  emit.gather_sub_group();
  // A vendor's function that is made of this one has rules of its own.
  if (!emit.settings.is_strict || call.callee == nullptr) return;
  const auto name = std::make_shared<const std::string>(call.name);
  emit.keep(name);
  emit.step(check_all_are_here, {}, {}, Step::pack(name.get()));
}

BuiltinTable sub_group_builtins() {
  static constexpr Builtin table[] = {
      {"get_sub_group_id", query<fill_for_items<Query::id>>},
      {"get_sub_group_local_id", query<fill_for_items<Query::local_id>>},
      {"get_sub_group_size", query<fill_for_items<Query::size>>},
      {"get_max_sub_group_size", query<fill_for_group<max_sub_group_size>>},
      {"get_num_sub_groups", query<fill_for_group<sub_group_count>>},
      {"get_enqueued_num_sub_groups", query<fill_for_group<enqueued_sub_groups>>},
      {"sub_group_barrier", barrier},
      {"sub_group_all", reduce_or_scan<true>},
      {"sub_group_any", reduce_or_scan<true>},
      {"sub_group_reduce_*", reduce_or_scan<true>},
      {"sub_group_scan_*", reduce_or_scan<true>},
      {"intel_sub_group_reduce_*", reduce_or_scan<true>},
      {"intel_sub_group_scan_*", reduce_or_scan<true>},
      {"sub_group_non_uniform_all", reduce_or_scan<false>},
      {"sub_group_non_uniform_any", reduce_or_scan<false>},
      {"sub_group_non_uniform_reduce_*", reduce_or_scan<false>},
      {"sub_group_non_uniform_scan_*", reduce_or_scan<false>},
      {"sub_group_clustered_reduce_*", reduce_or_scan<false>},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
