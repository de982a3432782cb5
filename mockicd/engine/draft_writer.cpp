#include "mockicd/engine/draft_writer.hpp"

#include <algorithm>
#include <utility>

#include "mockicd/engine/builtin_lookup.hpp"
#include "mockicd/engine/masking.hpp"

namespace clpersona::mockicd::engine {
namespace {

using RegisterKind = Draft::Register::Kind;

/// Built-in functions call each other only a few levels deep, unless damaged types make a cycle.
constexpr std::uint32_t max_call_depth = 32;

struct Abandon {
  const Unmodelled* reason;
};

void abandon(const Step& step, Batch& /*batch*/) {
  throw Unmodelled(*step.unpack<Abandon>().reason);
}

}  // namespace

Value DraftWriter::expand(const Call& call) {
  const Expand builtin = find_builtin(call.name);
  require(builtin != nullptr && call_depth_ < max_call_depth);
  ++call_depth_;
  const auto leave = [](std::uint32_t* depth) { --*depth; };
  const std::unique_ptr<std::uint32_t, decltype(leave)> scope(&call_depth_, leave);
  Value value = builtin(*this, call);
  if (call.name == op::volatile_load || call.name == op::assembly ||
      call.name.starts_with("atom")) {
    for (const std::uint32_t id : value.registers) {
      draft.registers[id].is_polled = draft.registers[id].kind == RegisterKind::computed;
    }
  }
  kernel_.needs.has_volatile_access |=
      call.name == op::volatile_load || call.name == op::volatile_store;
  kernel_.needs.compares_and_exchanges |=
      call.name.ends_with("_cmpxchg") || call.name.starts_with("atomic_compare_exchange");
  return value;
}

Value DraftWriter::call(std::string_view name, Type result, std::vector<Value> arguments) {
  return expand({name, result, std::move(arguments)});
}

Value DraftWriter::step(Handler handler, Type result, const std::vector<Value>& operands,
                        Step::Data data) {
  std::size_t operand_count = 0;
  for (const Value& operand : operands) operand_count += operand.registers.size();
  require(operand_count <= UINT16_MAX);
  std::vector<std::uint32_t>& listed = draft.step_registers;
  draft.blocks[current_block].operations.push_back(
      {{.handler = handler,
        .data = data,
        .location = location,
        .result_count = static_cast<std::uint16_t>(result.register_count()),
        .operand_count = static_cast<std::uint16_t>(operand_count)},
       static_cast<std::uint32_t>(listed.size())});
  Value value{result};
  for (std::size_t index = 0; index < result.register_count(); ++index) {
    value.registers.push_back(add_register(RegisterKind::computed, result.is_wide(index)));
  }
  listed.insert(listed.end(), value.registers.begin(), value.registers.end());
  bool is_polled = false;
  for (const Value& operand : operands) {
    listed.insert(listed.end(), operand.registers.begin(), operand.registers.end());
    for (const std::uint32_t id : operand.registers) is_polled |= draft.registers[id].is_polled;
  }
  for (const std::uint32_t id : value.registers) draft.registers[id].is_polled = is_polled;
  return value;
}

Value DraftWriter::pure_step(Handler handler, Type result, const std::vector<Value>& operands,
                             Step::Data data) {
  Value value = step(handler, result, operands, data);
  draft.blocks[current_block].operations.back().is_pure = true;
  return value;
}

void DraftWriter::unmodelled(Unmodelled reason) {
  const auto kept = std::make_shared<const Unmodelled>(std::move(reason));
  keep(kept);
  step(abandon, {}, {}, Step::pack(Abandon{kept.get()}));
}

AddressForm DraftWriter::address_form(const Value& pointer) const {
  const auto found = address_forms_.find(pointer.address().registers.front());
  // An address that has been an integer may have come back with another region.
  if (found == address_forms_.end() || found->second.base.registers[1] != pointer.registers[1]) {
    return {pointer};
  }
  return found->second;
}

void DraftWriter::note_address(const Value& pointer, AddressForm form) {
  address_forms_[pointer.address().registers.front()] = std::move(form);
}

bool DraftWriter::is_launch_constant(const Value& value) const {
  return std::ranges::all_of(value.registers, [&](std::uint32_t id) {
    return draft.registers[id].kind >= RegisterKind::literal;
  });
}

Value DraftWriter::constant_bits(Scalar scalar, std::uint64_t bits) {
  require(scalar != Scalar::none);
  return {{scalar}, {literal_register(size_of(scalar) == 8, bits)}};
}

std::optional<std::uint64_t> DraftWriter::literal(const Value& value) const {
  if (value.registers.size() != 1) return std::nullopt;
  const Draft::Register& drafted = draft.registers[value.registers.front()];
  return drafted.kind == RegisterKind::literal ? std::optional(drafted.value) : std::nullopt;
}

std::uint32_t DraftWriter::state_register(std::string_view name) {
  auto found = states_.find(name);
  if (found == states_.end())
    found = states_.emplace(name, add_register(RegisterKind::state, false)).first;
  return found->second;
}

Value DraftWriter::read_state(std::string_view name) {
  return map([](std::uint32_t bits) { return bits; }, Value{{Scalar::u32}, {state_register(name)}});
}

void DraftWriter::write_state(std::string_view name, const Value& value) {
  draft.blocks[current_block].operations.push_back(
      move(state_register(name), value[0].registers.front()));
}

void DraftWriter::barrier(const Value& flags) {
  draft.blocks[current_block].selector = flags[0].as(Scalar::u32).registers.front();
  draft.blocks[current_block].barrier = location;
  continue_in_new_block();
}

void DraftWriter::gather_sub_group() {
  kernel_.needs.gathers_sub_groups = true;
  if (draft.blocks[current_block].gathers_sub_groups) return;
  // Lanes may have to wait here, and what precedes may be what releases the others.
  if (!draft.blocks[current_block].operations.empty()) continue_in_new_block();
  draft.blocks[current_block].gathers_sub_groups = true;
}

Value DraftWriter::only_where(const Value& condition, const std::function<Value()>& expand) {
  const std::uint32_t before = current_block;
  draft.blocks[before].selector = condition[0].as(Scalar::boolean).registers.front();
  current_block = add_following_block();
  // If `expand` throws, this stays the only edge, so all lanes reach the step that abandons.
  add_edge(before, current_block, {}, 1);
  Value result = expand();
  continue_in_new_block();
  add_edge(before, current_block, {});
  return result;
}

void DraftWriter::keep(std::shared_ptr<const void> data) {
  kernel_.step_data.push_back(std::move(data));
}

std::uint32_t DraftWriter::add_register(RegisterKind kind, bool is_wide, std::uint64_t value) {
  constexpr std::size_t max_registers = std::size_t{1} << 24;
  if (draft.registers.size() == max_registers) throw std::bad_alloc();
  draft.registers.push_back({kind, is_wide, value});
  return static_cast<std::uint32_t>(draft.registers.size() - 1);
}

std::uint32_t DraftWriter::literal_register(bool is_wide, std::uint64_t bits) {
  if (!is_wide) bits = static_cast<std::uint32_t>(bits);
  const auto [entry, is_new] = literals_[is_wide ? 1 : 0].try_emplace(bits);
  if (is_new) entry->second = add_register(RegisterKind::literal, is_wide, bits);
  return entry->second;
}

std::uint32_t DraftWriter::add_block(std::array<std::uint32_t, 3> position) {
  draft.blocks.push_back({position});
  return static_cast<std::uint32_t>(draft.blocks.size() - 1);
}

std::uint32_t DraftWriter::add_following_block() {
  // Blocks with the same position stay in the order in which they were added.
  return add_block(draft.blocks[current_block].position);
}

void DraftWriter::continue_in_new_block() {
  const std::uint32_t next = add_following_block();
  add_edge(std::exchange(current_block, next), next, {});
}

Draft::Operation DraftWriter::move(std::uint32_t to, std::uint32_t from) {
  const bool is_wide = draft.registers[to].is_wide;
  require(is_wide == draft.registers[from].is_wide);
  draft.registers[to].is_polled |= draft.registers[from].is_polled;
  const auto first_register = static_cast<std::uint32_t>(draft.step_registers.size());
  draft.step_registers.insert(draft.step_registers.end(), {to, from});
  return {move_step(is_wide), first_register};
}

void DraftWriter::add_edge(std::uint32_t from, std::uint32_t to, const Moves& moves,
                           std::uint64_t selected_by) {
  Draft::Edge edge{selected_by, to};
  std::unordered_map<std::uint32_t, std::uint32_t> sources;  // of the moves that are still to do
  std::unordered_map<std::uint32_t, std::uint32_t> readers;
  for (const auto& [assigned, read] : moves) {
    if (assigned != read && sources.emplace(assigned, read).second) ++readers[read];
  }
  const auto assign_while_unread = [&](std::uint32_t id) {
    for (auto next = sources.find(id); next != sources.end() && readers[id] == 0;
         next = sources.find(id)) {
      edge.moves.push_back(move(id, next->second));
      id = next->second;
      --readers[id];
      sources.erase(next);
    }
  };
  for (const auto& each : moves) assign_while_unread(each.first);
  // What is left are cycles, which a spare register opens.
  for (const auto& each : moves) {
    const auto next = sources.find(each.first);
    if (next == sources.end()) continue;
    const std::uint32_t read = next->second;
    const std::uint32_t spare = add_register(RegisterKind::assigned, draft.registers[read].is_wide);
    edge.moves.push_back(move(spare, read));
    next->second = spare;
    ++readers[spare];
    --readers[read];
    assign_while_unread(read);
  }
  draft.blocks[from].edges.push_back(std::move(edge));
}

}  // namespace clpersona::mockicd::engine
