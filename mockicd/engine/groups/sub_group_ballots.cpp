// Ballots and masks: a uint4 with a bit for each work-item of the sub-group.

#include "mockicd/engine/groups/sub_group.hpp"

namespace clpersona::mockicd::engine {
namespace {

constexpr Type ballot_type{Scalar::u32, 4};

void set_ballot(const Step& step, const Batch& batch, std::uint32_t lane, const Mask& ballot) {
  for (std::size_t word = 0; word < ballot_type.count; ++word) {
    batch.set(step.result(word), lane,
              static_cast<std::uint32_t>(ballot.words[word / 2] >> word % 2 * 32));
  }
}

void take_ballot(const Step& step, Batch& batch) {
  for_each_sub_group(batch, [&](std::uint32_t start, const Mask& members) {
    Mask ballot;
    for (const std::uint32_t lane : members) {
      const std::uint64_t vote = batch.get<bool>(step.operand(0), lane) ? 1 : 0;
      ballot.words[(lane - start) / 64] |= vote << (lane - start) % 64;
    }
    for (const std::uint32_t lane : members) set_ballot(step, batch, lane, ballot);
  });
}

Value ballot(Emitter& emit, const Call& call) {
  emit.gather_sub_group();
  return emit.step(take_ballot, ballot_type, {scalar_argument(emit, call, 0, Scalar::u32)});
}

/// Chooses bits by a sub-group local id and the maximum size of a sub-group.
using Select = Mask (*)(std::uint32_t id, std::uint32_t size);

Mask all(std::uint32_t /*id*/, std::uint32_t size) { return Mask::first(size); }
Mask less(std::uint32_t id, std::uint32_t /*size*/) { return Mask::first(id); }
Mask less_or_equal(std::uint32_t id, std::uint32_t /*size*/) { return Mask::first(id + 1); }
Mask equal(std::uint32_t id, std::uint32_t /*size*/) { return Mask::range(id, id + 1); }
Mask greater_or_equal(std::uint32_t id, std::uint32_t size) { return Mask::range(id, size); }
Mask greater(std::uint32_t id, std::uint32_t size) { return Mask::range(id + 1, size); }

/// The id is the step's first operand.
Mask selected(const Step& step, const Batch& batch, std::uint32_t lane, Select select) {
  return select(batch.get<std::uint32_t>(step.operand(0), lane), max_sub_group_size(*batch.group));
}

void make_mask(const Step& step, Batch& batch) {
  for (const std::uint32_t lane : batch.active) {
    set_ballot(step, batch, lane, selected(step, batch, lane, step.unpack<Select>()));
  }
}

template <Select select>
Value mask(Emitter& emit, const Call& /*call*/) {
  return emit.step(make_mask, ballot_type, {sub_group_local_id(emit)}, Step::pack(select));
}

using Measure = std::uint32_t (*)(const Mask& bits);

struct Inspection {
  Select select;
  Measure measure;
};

std::uint32_t count(const Mask& bits) { return bits.count(); }
std::uint32_t lowest(const Mask& bits) { return bits.empty() ? UINT32_MAX : bits.lowest(); }
std::uint32_t highest(const Mask& bits) {
  return (bits.words[1] != 0 ? 64 + std::bit_width(bits.words[1]) : std::bit_width(bits.words[0])) -
         1;
}

/// (id, ballot)
void inspect_ballot(const Step& step, Batch& batch) {
  const auto [select, measure] = step.unpack<Inspection>();
  for (const std::uint32_t lane : batch.active) {
    Mask ballot;
    for (std::size_t word = 0; word < ballot_type.count; ++word) {
      const std::uint64_t bits = batch.get<std::uint32_t>(step.operand(1 + word), lane);
      ballot.words[word / 2] |= bits << word % 2 * 32;
    }
    batch.set(step.result(), lane, measure(ballot & selected(step, batch, lane, select)));
  }
}

template <Select select, Measure measure>
Value inspect(Emitter& emit, const Call& call) {
  require(call[0].count() == ballot_type.count);
  const Value id =
      call.size() > 1 ? scalar_argument(emit, call, 1, Scalar::u32) : sub_group_local_id(emit);
  return emit.step(inspect_ballot, {Scalar::u32}, {id, call[0].as(Scalar::u32)},
                   Step::pack(Inspection{select, measure}));
}

}  // namespace

BuiltinTable sub_group_ballot_builtins() {
  static constexpr Builtin table[] = {
      {"sub_group_ballot", ballot},
      {"sub_group_inverse_ballot", inspect<equal, count>},
      {"sub_group_ballot_bit_extract", inspect<equal, count>},
      {"sub_group_ballot_bit_count", inspect<all, count>},
      {"sub_group_ballot_inclusive_scan", inspect<less_or_equal, count>},
      {"sub_group_ballot_exclusive_scan", inspect<less, count>},
      {"sub_group_ballot_find_lsb", inspect<all, lowest>},
      {"sub_group_ballot_find_msb", inspect<all, highest>},
      {"get_sub_group_eq_mask", mask<equal>},
      {"get_sub_group_ge_mask", mask<greater_or_equal>},
      {"get_sub_group_gt_mask", mask<greater>},
      {"get_sub_group_le_mask", mask<less_or_equal>},
      {"get_sub_group_lt_mask", mask<less>},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
