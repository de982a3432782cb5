#include "mockicd/lower/code/function_writer.hpp"

namespace clpersona::mockicd::lower {

using Kind = code::Register::Kind;

Argument::Argument(std::span<const Part> components) : parts(components.begin(), components.end()) {
  constexpr std::size_t longest_vector = 16;
  if (parts.empty() || parts.size() > longest_vector ||
      (parts.size() > 1 && parts.front().type.is_pointer())) {
    throw Unsupported{"a vector of pointers, or of more than 16 components, in a call"};
  }
  type = parts.front().type;
  if (!type.is_pointer()) type.count = static_cast<std::uint8_t>(parts.size());
}

void append_registers(std::vector<code::RegisterId>& registers, const Parts& parts) {
  for (const Part& part : parts) {
    registers.push_back(part.id);
    if (part.type.is_pointer()) registers.push_back(part.region);
  }
}

code::RegisterId FunctionWriter::add_register(Kind kind, bool is_wide, std::uint64_t value) {
  function.registers.push_back({kind, is_wide, value});
  return static_cast<code::RegisterId>(function.registers.size() - 1);
}

code::RegisterId FunctionWriter::literal_register(bool is_wide, std::uint64_t bits) {
  const auto [entry, is_new] = literals_.try_emplace({is_wide, bits});
  if (is_new) entry->second = add_register(Kind::literal, is_wide, bits);
  return entry->second;
}

Parts FunctionWriter::make(Parts shape, Kind kind) {
  for (Part& part : shape) {
    part.id = add_register(kind, part.type.is_wide(0), 0);
    if (part.type.is_pointer()) part.region = add_register(kind, false, 0);
  }
  return shape;
}

Part FunctionWriter::literal(Part shape, std::uint64_t bits) {
  if (shape.bits < 64) bits &= (std::uint64_t{1} << shape.bits) - 1;
  shape.id = literal_register(shape.type.is_wide(0), bits);
  if (shape.type.is_pointer()) shape.region = literal_register(false, 0);
  return shape;
}

Parts FunctionWriter::zeros(Parts shape) {
  for (Part& part : shape) part = literal(part, 0);
  return shape;
}

std::optional<std::uint64_t> FunctionWriter::known_bits(const Part& part) const {
  const code::Register& held = function.registers[part.id];
  return held.kind == Kind::literal ? std::optional(held.value) : std::nullopt;
}

Part FunctionWriter::pointer_to(Part shape, std::uint32_t variable) {
  shape.id = add_register(Kind::address, true, variable);
  shape.region = add_register(Kind::region, false, variable);
  return shape;
}

Parts FunctionWriter::call(code::Callee callee, const Parts& shape,
                           const std::vector<Argument>& arguments) {
  code::Instruction instruction{.location = location};
  for (const Argument& argument : arguments) {
    callee.parameters.push_back(argument.type);
    append_registers(instruction.operands, argument.parts);
  }
  instruction.callee = module.callee(std::move(callee));
  Parts results = make(shape, Kind::computed);
  append_registers(instruction.results, results);
  block->instructions.push_back(std::move(instruction));
  return results;
}

Parts FunctionWriter::call(std::string_view name, const Parts& shape,
                           const std::vector<Argument>& arguments) {
  code::Callee callee{.name = std::string(name)};
  if (!shape.empty()) callee.results.push_back(Argument(shape).type);
  return call(std::move(callee), shape, arguments);
}

Part FunctionWriter::cast(const Part& part, Scalar to) {
  const Part shape = shape_of(to);
  if (engine::is_floating(to) || engine::is_floating(part.scalar())) {
    return compute(op::cast, shape, {part});
  }
  if (shape_of(part.scalar()).bits == shape.bits) return {{to}, shape.bits, part.id};
  const std::optional<std::uint64_t> known = known_bits(part);
  return known && !engine::is_signed(part.scalar()) ? literal(shape, *known)
                                                    : compute(op::cast, shape, {part});
}

Part FunctionWriter::advance(const Part& pointer, std::uint64_t bytes) {
  if (bytes == 0) return pointer;
  const Part offset = shape_of(Scalar::i64);
  return compute(op::advance, pointer, {pointer, literal(offset, bytes), literal(offset, 1)});
}

}  // namespace clpersona::mockicd::lower
