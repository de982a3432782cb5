// Work-group functions. Each work-item leaves its value in WorkGroup::exchange and waits. The first
// to go on replaces every value with its result. A work-item that is already at the next function
// has overwritten only its own entry, so one barrier is enough.

#include "mockicd/engine/core/race_detector.hpp"
#include "mockicd/engine/groups/operation.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// The entries of WorkGroup::exchange.
class Exchange {
 public:
  explicit Exchange(WorkGroup& group) : words_(group.exchange), item_count_(group.item_count) {
    words_.resize(2 * item_count_);
  }

  void offer(std::size_t item, std::uint64_t operand) {
    value(item) = operand;
    is_offered(item) = 1;
  }

  std::uint64_t result(std::size_t item, const Operation& operation, Collective::Kind kind) {
    if (is_offered(item) != 0) combine_offers(operation, kind);
    return value(item);
  }

 private:
  std::uint64_t& value(std::size_t item) { return words_[2 * item]; }
  std::uint64_t& is_offered(std::size_t item) { return words_[2 * item + 1]; }

  void combine_offers(const Operation& operation, Collective::Kind kind) {
    Accumulator accumulator(operation);
    for (std::size_t item = 0; item < item_count_; ++item) {
      if (is_offered(item) != 0) value(item) = accumulator.add(value(item), kind);
    }
    for (std::size_t item = 0; item < item_count_; ++item) {
      if (is_offered(item) != 0 && kind == Collective::Kind::reduce)
        value(item) = accumulator.total();
      is_offered(item) = 0;
    }
  }

  std::vector<std::uint64_t>& words_;
  std::size_t item_count_;
};

template <class T>
void offer(const Step& step, Batch& batch) {
  Exchange exchange(*batch.group);
  for (const std::uint32_t lane : batch.active) {
    exchange.offer(batch.first_item + lane, batch.get<T>(step.operand(0), lane));
  }
}

template <class T, Collective::Kind kind>
void collect(const Step& step, Batch& batch) {
  Exchange exchange(*batch.group);
  const auto operation = step.unpack<Operation>();
  for (const std::uint32_t lane : batch.active) {
    batch.set(step.result(), lane,
              static_cast<T>(exchange.result(batch.first_item + lane, operation, kind)));
  }
}

template <class T>
constexpr Handler collectors[] = {collect<T, Collective::Kind::reduce>,
                                  collect<T, Collective::Kind::inclusive_scan>,
                                  collect<T, Collective::Kind::exclusive_scan>};

Value reduce_or_scan(Emitter& emit, const Call& call) {
  return across_work_group(emit, Collective::of(emit, call), local_fence | global_fence);
}

/// The bitwise or of the chosen work-item's value and the others' zeros.
Value broadcast_in_work_group(Emitter& emit, const Call& call) {
  require(call.size() >= 2 && call.size() <= 4);
  const Value value = scalar_argument(emit, call, 0, call[0].scalar());
  const Scalar bits = integer_of_size(size_of(value.scalar()), false);
  Value operand = value.as(bits);
  for (std::uint32_t axis = 0; axis + 1 < call.size(); ++axis) {
    const Scalar size_type = emit.size_type();
    const Value id = emit.call("get_local_id", {size_type}, {emit.constant(axis)}).as(size_type);
    const Value is_chosen = emit.call(op::equal, {Scalar::boolean},
                                      {id, scalar_argument(emit, call, axis + 1, size_type)});
    operand = emit.call(op::choose, {bits}, {is_chosen, operand, emit.constant_bits(bits, 0)});
  }
  return across_work_group(emit, {Collective::Kind::reduce, operation_named("or", bits), operand},
                           local_fence | global_fence);
}

/// A split barrier may hold its work-items at either half, so they all meet at the second.
Value arrive(Emitter& emit, const Call& call) { return emit.call("mem_fence", {}, {call[0]}); }
Value wait(Emitter& emit, const Call& call) { return emit.call("barrier", {}, {call[0]}); }

}  // namespace

Value across_work_group(Emitter& emit, const Collective& collective, std::uint32_t flags) {
  const Type type = collective.operand.type;
  const bool is_wide = type.is_wide(0);
  emit.step(is_wide ? offer<std::uint64_t> : offer<std::uint32_t>, {}, {collective.operand});
  emit.barrier(emit.constant(flags));
  const Handler* handlers = is_wide ? collectors<std::uint64_t> : collectors<std::uint32_t>;
  return emit.step(handlers[static_cast<std::size_t>(collective.kind)], type, {},
                   Step::pack(collective.operation));
}

BuiltinTable work_group_builtins() {
  static constexpr Builtin table[] = {
      {"work_group_all", reduce_or_scan},
      {"work_group_any", reduce_or_scan},
      {"work_group_broadcast", broadcast_in_work_group},
      {"work_group_reduce_*", reduce_or_scan},
      {"work_group_scan_*", reduce_or_scan},
      {"intel_work_group_barrier_arrive", arrive},
      {"intel_work_group_barrier_wait", wait},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
