// LLVM's instructions on memory.

#include <algorithm>
#include <bit>

#include "mockicd/lower/code/components.hpp"
#include "mockicd/lower/code/integers.hpp"
#include "mockicd/lower/code/values.hpp"

namespace clpersona::mockicd::lower {
namespace {

constexpr std::size_t max_access_components = 16;

struct AtomicUpdate {
  std::string_view function;  ///< empty if the engine has none
  bool is_signed = false;
};

/// In the order of LLVMAtomicRMWBinOp.
constexpr AtomicUpdate atomic_updates[] = {{"atomic_exchange"},
                                           {"atomic_fetch_add"},
                                           {"atomic_fetch_sub"},
                                           {"atomic_fetch_and"},
                                           {},
                                           {"atomic_fetch_or"},
                                           {"atomic_fetch_xor"},
                                           {"atomic_fetch_max", true},
                                           {"atomic_fetch_min", true},
                                           {"atomic_fetch_max"},
                                           {"atomic_fetch_min"},
                                           {"atomic_fetch_add"},
                                           {"atomic_fetch_sub"},
                                           {"atomic_fetch_max"},
                                           {"atomic_fetch_min"},
                                           {"atomic wrapping inc"},
                                           {"atomic wrapping dec"}};

/// The equal scalars that hold a member in memory.
Parts stored_shape(Values& out, llvm::Type member) {
  Parts shape = out.layout.shape(member);
  const Part last = shape.back();
  if (last.type.is_pointer()) return Parts(shape.size(), integer_shape(last.bits));
  if (!last.is_odd() && last.scalar() != Scalar::boolean) return shape;
  return Parts(llvm::StoreSizeOfType(out.layout.data, member), shape_of(Scalar::u8));
}

Parts to_stored(Values& out, Parts parts, const Parts& stored) {
  if (!parts.front().type.is_pointer()) return repack(out, parts, stored);
  for (Part& part : parts) part = out.cast(part.address(), stored.front().scalar());
  return parts;
}

Parts from_stored(Values& out, Parts stored, const Parts& shape) {
  if (!shape.front().type.is_pointer()) return repack(out, stored, shape);
  for (Part& part : stored)
    part = out.compute(op::to_pointer, shape.front(), {out.cast(part, Scalar::u64)});
  return stored;
}

/// Calls `access(pointer, scalars)` for as few runs of a member's wanted scalars as possible.
template <class Access>
void in_runs(Values& out, const Part& pointer, std::uint64_t offset, Parts& stored,
             Components wanted, const Access& access) {
  const auto is_wanted = [&](std::size_t index) {
    return index < stored.size() && (wanted == all_components || (wanted >> index & 1) != 0);
  };
  for (std::size_t first = 0; first < stored.size();) {
    std::size_t count = 0;
    while (count < max_access_components && is_wanted(first + count)) ++count;
    if (count != 0) {
      access(out.advance(pointer, offset + first * stored.front().bits / 8),
             std::span(stored).subspan(first, count));
    }
    first += std::max<std::size_t>(count, 1);
  }
}

bool is_atomic(llvm::Value access) { return llvm::GetOrdering(access) != 0; }

/// The engine is faster with an index of 32 bits, so it gets the one that was extended.
Part narrow_index(Values& out, llvm::Value index) {
  const Opcode opcode = opcode_of(index);
  const bool is_extended = opcode == Opcode::sext || opcode == Opcode::zext;
  const Part part = out.of(is_extended ? llvm::GetOperand(index, 0) : index).front();
  return opcode == Opcode::zext
             ? out.cast(part, size_of(part.scalar()) == 8 ? Scalar::u64 : Scalar::u32)
             : sign_extended(out, part);
}

}  // namespace

Parts lower_allocate(Values& out, llvm::Value instruction) {
  const auto count = out.known_bits(out.operand(instruction, 0).front());
  if (!count) throw Unsupported{"a private array whose size is not a constant"};
  const std::uint64_t size =
      llvm::ABISizeOfType(out.layout.data, llvm::GetAllocatedType(instruction));
  return {out.pointer_to(out.shape(instruction).front(),
                         out.module.add_private_variable(instruction, *count * size,
                                                         llvm::GetAlignment(instruction)))};
}

Parts lower_element_pointer(Values& out, llvm::Value instruction) {
  if (out.shape(instruction).size() != 1) throw Unsupported{"a vector of pointers"};
  const Offset offset = offset_of(out.layout.data, instruction);
  Part pointer = out.operand(instruction, 0).front();
  for (const auto& [index, scale] : offset.terms) {
    pointer =
        out.compute(op::advance, pointer,
                    {pointer, narrow_index(out, index), out.literal(shape_of(Scalar::i64), scale)});
  }
  return {out.advance(pointer, offset.constant)};
}

Parts lower_load(Values& out, llvm::Value instruction) {
  const std::string_view name = is_atomic(instruction)                ? "atomic_load"
                                : llvm::GetVolatile(instruction) != 0 ? op::volatile_load
                                                                      : op::load;
  const Part pointer = out.operand(instruction, 0).front();
  const Components wanted = loaded_components(instruction);
  Parts all;
  all.reserve(out.shape(instruction).size());
  for (const auto& [type, offset] : out.layout.members(llvm::TypeOf(instruction))) {
    Parts stored = stored_shape(out, type);
    if (wanted != all_components) stored = out.zeros(stored);
    in_runs(out, pointer, offset, stored, wanted, [&](const Part& place, std::span<Part> run) {
      std::ranges::copy(out.call(name, {run.begin(), run.end()}, {place}), run.begin());
    });
    std::ranges::copy(from_stored(out, stored, out.layout.shape(type)), std::back_inserter(all));
  }
  return all;
}

Parts lower_store(Values& out, llvm::Value instruction) {
  const std::string_view name = is_atomic(instruction)                ? "atomic_store"
                                : llvm::GetVolatile(instruction) != 0 ? op::volatile_store
                                                                      : op::store;
  const Parts value = out.operand(instruction, 0);
  const Part pointer = out.operand(instruction, 1).front();
  const Components wanted = stored_components(instruction);
  auto next = value.begin();
  for (const auto& [type, offset] :
       out.layout.members(llvm::TypeOf(llvm::GetOperand(instruction, 0)))) {
    const auto first = next;
    next += std::ssize(out.layout.shape(type));
    Parts stored = to_stored(out, {first, next}, stored_shape(out, type));
    in_runs(out, pointer, offset, stored, wanted, [&](const Part& place, std::span<Part> run) {
      out.call(name, {}, {place, Argument(run)});
    });
  }
  return {};
}

Parts lower_atomic_update(Values& out, llvm::Value instruction) {
  const unsigned index = llvm::GetAtomicRMWBinOp(instruction);
  const Parts stored = stored_shape(out, llvm::TypeOf(instruction));
  if (index >= std::size(atomic_updates) || atomic_updates[index].function.empty() ||
      stored.size() != 1) {
    throw Unsupported{"this kind of LLVM's atomicrmw"};
  }
  const auto& [function, is_signed] = atomic_updates[index];
  const Part value =
      to_stored(out, out.operand(instruction, 1), stored).front().with_sign(is_signed);
  return from_stored(out, out.call(function, stored, {out.operand(instruction, 0).front(), value}),
                     out.shape(instruction));
}

Parts lower_compare_exchange(Values& out, llvm::Value instruction) {
  const llvm::Type type = llvm::TypeOf(llvm::GetOperand(instruction, 1));
  const Parts stored = stored_shape(out, type);
  if (stored.size() != 1) throw Unsupported{"an atomic exchange of this size"};
  const Part expected = to_stored(out, out.operand(instruction, 1), stored).front();
  const Part desired = to_stored(out, out.operand(instruction, 2), stored).front();
  const Part before = out.compute("atomic_cmpxchg", expected,
                                  {out.operand(instruction, 0).front(), expected, desired});
  return {from_stored(out, {before}, out.layout.shape(type)).front(),
          out.compare(op::equal, before, expected)};
}

}  // namespace clpersona::mockicd::lower
