// Pointer arithmetic, and the address space of a generic pointer.

#include "mockicd/engine/core/addresses.hpp"
#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

Value added(Emitter& emit, const Value& address, const Value& index, std::uint64_t scale) {
  return with_type<std::int32_t, std::uint32_t, std::int64_t>(index.scalar(), [&]<class T>(T) {
    if (std::has_single_bit(scale)) {
      const unsigned shift = std::countr_zero(scale);
      return emit.map([shift](std::uint64_t start,
                              T by) { return start + (static_cast<std::uint64_t>(by) << shift); },
                      address, index);
    }
    return emit.map([scale](std::uint64_t start,
                            T by) { return start + static_cast<std::uint64_t>(by) * scale; },
                    address, index);
  });
}

Value advance(Emitter& emit, const Call& call) {
  const Value& pointer = call.pointer(0);
  const std::optional<std::uint64_t> scale = emit.literal(call[2]);
  Value index = call[1][0];
  require(scale && !is_floating(index.scalar()));
  std::optional<std::uint64_t> known = emit.literal(index);
  if (known && is_signed(index.scalar())) {
    const std::size_t unused_bits = 64 - 8 * size_of(index.scalar());
    known = static_cast<std::int64_t>(*known << unused_bits) >> unused_bits;
  }
  if (size_of(index.scalar()) < 4) index = emit.cast(index, Scalar::i32);
  if (size_of(index.scalar()) == 8) index = index.as(Scalar::i64);

  Value result = pointer;
  AddressForm form = emit.address_form(pointer);
  if (const auto start = emit.literal(pointer.address()); start && known) {
    result.registers[0] = emit.constant(*start + *known * *scale).registers[0];
    return result;
  }
  result.registers[0] = added(emit, pointer.address(), index, *scale).registers[0];
  if (known) {
    form.displacement += *known * *scale;
    emit.note_address(result, std::move(form));
  } else if (form.index.registers.empty() && emit.is_launch_constant(form.base) &&
             *scale - 1 < INT32_MAX) {
    emit.note_address(result,
                      {form.base, index, static_cast<std::uint32_t>(*scale), form.displacement});
  }
  return result;
}

void find_regions(const Step& step, Batch& batch) {
  for (const std::uint32_t lane : batch.active) {
    const auto address = batch.get<std::uint64_t>(step.operand(0), lane);
    batch.set(step.result(), lane, batch.group->addresses.find(address));
  }
}

Value to_pointer(Emitter& emit, const Call& call) {
  const Value address = emit.cast(call[0][0], Scalar::u64);
  const Value region = emit.pure_step(find_regions, {Scalar::u32}, {address});
  return {call.result.is_pointer() ? call.result : Type{Scalar::none, 1, Space::generic},
          {address.registers[0], region.registers[0]}};
}

void find_spaces(const Step& step, Batch& batch) {
  for (const std::uint32_t lane : batch.active) {
    const Region& region = batch.region_of(step, 0, lane);
    // The only constant memory that a generic pointer can reach is a struct that was an argument.
    const Space space = region.space == Space::constant ? Space::private_memory : region.space;
    batch.set(step.result(), lane, static_cast<std::uint32_t>(space));
  }
}

Value is_in(Emitter& emit, const Value& pointer, Space space) {
  const Value actual = emit.pure_step(find_spaces, {Scalar::u32}, {pointer});
  return emit.call(op::equal, {Scalar::boolean},
                   {actual, emit.constant(static_cast<std::uint32_t>(space))});
}

template <Space space>
Value to_space(Emitter& emit, const Call& call) {
  const Value& pointer = call.pointer(0);
  const Value null{
      pointer.type,
      {emit.constant(std::uint64_t{0}).registers[0], emit.constant(no_region).registers[0]}};
  return emit.call(op::choose, pointer.type, {is_in(emit, pointer, space), pointer, null});
}

Value get_fence(Emitter& emit, const Call& call) {
  constexpr std::uint32_t local_fence = 1;
  constexpr std::uint32_t global_fence = 2;
  return emit.call(op::choose, {Scalar::u32},
                   {is_in(emit, call.pointer(0), Space::local), emit.constant(local_fence),
                    emit.constant(global_fence)});
}

}  // namespace

BuiltinTable pointer_builtins() {
  static constexpr Builtin rows[] = {
      {op::advance, advance},
      {op::to_pointer, to_pointer},
      {"to_global", to_space<Space::global>},
      {"to_local", to_space<Space::local>},
      {"to_private", to_space<Space::private_memory>},
      {"__to_global", to_space<Space::global>},
      {"__to_local", to_space<Space::local>},
      {"__to_private", to_space<Space::private_memory>},
      {"get_fence", get_fence},
  };
  return rows;
}

}  // namespace clpersona::mockicd::engine
