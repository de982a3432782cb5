// Loading, storing and shuffling vectors.

#include "mockicd/engine/builtins/conversions.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// Requires that the name is `stem`, followed by the count unless that is 1.
void require_name(std::string_view name, std::string stem, std::size_t count) {
  if (count != 1) stem += std::to_string(count);
  require(name == stem);
}

/// The call's last two arguments are an offset, in units of `stride` scalars, and a pointer.
Value vector_address(Emitter& emit, const Call& call, Scalar scalar, std::size_t stride) {
  require(call.size() >= 2);
  return emit.advance(call.pointer(call.size() - 1), call[call.size() - 2],
                      static_cast<std::int64_t>(stride * size_of(scalar)));
}

Value vload(Emitter& emit, const Call& call) {
  return emit.load(vector_address(emit, call, call.result.scalar, call.result.count), call.result);
}

Value vstore(Emitter& emit, const Call& call) {
  emit.store(vector_address(emit, call, call[0].scalar(), call[0].count()), call[0]);
  return {};
}

/// The aligned forms give a vector of three the room of four.
std::size_t half_stride(bool is_aligned, std::size_t count) {
  return is_aligned ? std::bit_ceil(count) : count;
}

template <bool is_aligned>
Value vload_half(Emitter& emit, const Call& call) {
  const std::uint8_t count = call.result.count;
  require_name(call.name, is_aligned ? "vloada_half" : "vload_half", count);
  const Value address = vector_address(emit, call, Scalar::f16, half_stride(is_aligned, count));
  return emit.cast(emit.load(address, {Scalar::f16, count}), Scalar::f32);
}

template <bool is_aligned>
Value vstore_half(Emitter& emit, const Call& call) {
  const Value& value = call[0];
  std::string_view name = call.name;
  const Rounding rounding = take_rounding(name).value_or(default_rounding(emit, value.scalar()));
  require_name(name, is_aligned ? "vstorea_half" : "vstore_half", value.count());
  emit.store(vector_address(emit, call, Scalar::f16, half_stride(is_aligned, value.count())),
             round_to_floating(emit, value, Scalar::f16, rounding));
  return {};
}

/// The operands are an index and the components, whose number is a power of two.
template <class W>
void pick_component(const Step& step, Batch& batch) {
  const W last = step.operand_count - 2U;
  for (const std::uint32_t lane : batch.active) {
    const Slot picked = step.operand(1 + (batch.get<W>(step.operand(0), lane) & last));
    batch.set(step.result(), lane, batch.get<W>(picked, lane));
  }
}

Value shuffle_components(Emitter& emit, const Value& source, const Value& mask) {
  const bool is_wide = source.type.is_wide(0);
  require(!source.type.is_pointer() && std::has_single_bit(source.registers.size()) &&
          is_integer(mask.scalar()) && mask.type.is_wide(0) == is_wide);
  const Handler pick = is_wide ? pick_component<std::uint64_t> : pick_component<std::uint32_t>;
  std::vector<Value> components;
  for (std::size_t index = 0; index < mask.count(); ++index) {
    const std::optional<std::uint64_t> known = emit.literal(mask[index]);
    components.push_back(known.has_value()
                             ? source[*known % source.registers.size()]
                             : emit.step(pick, {source.scalar()}, {mask[index], source}));
  }
  return Value::of(components);
}

Value shuffle(Emitter& emit, const Call& call) {
  return shuffle_components(emit, call[0], call[1]);
}

Value shuffle2(Emitter& emit, const Call& call) {
  require(!call[0].type.is_pointer() && call[0].type == call[1].type);
  return shuffle_components(emit, Value::of(std::array{call[0], call[1]}), call[2]);
}

/// A hint, which is harmless for any address.
Value prefetch(Emitter& /*emit*/, const Call& /*call*/) { return {}; }

}  // namespace

BuiltinTable vector_builtins() {
  static constexpr Builtin table[] = {
      {"prefetch", prefetch},
      {"shuffle", shuffle},
      {"shuffle2", shuffle2},
      {"vload", vload},
      {"vload_*", vload_half<false>},
      {"vloada_*", vload_half<true>},
      {"vstore", vstore},
      {"vstore_*", vstore_half<false>},
      {"vstorea_*", vstore_half<true>},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
