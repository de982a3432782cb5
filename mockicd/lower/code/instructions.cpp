// LLVM's arithmetic, comparisons, casts and instructions on aggregates, one component at a time.

#include <algorithm>

#include "mockicd/lower/code/integers.hpp"
#include "mockicd/lower/code/values.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::lower {
namespace {

using Lower = Parts (*)(Values& out, llvm::Value instruction);

/// One component of an instruction's result, and of its operands.
struct Component {
  llvm::Value instruction;
  Parts shape;
  std::vector<Parts> operands;

  const Part& operator[](std::size_t index) const { return operands[index].front(); }
};

template <auto lower_component>
Parts each_component(Values& out, llvm::Value instruction) {
  const llvm::Type type = llvm::TypeOf(instruction);
  std::vector<Parts> operands(llvm::GetNumOperands(instruction));
  for (unsigned index = 0; index < operands.size(); ++index)
    operands[index] = out.operand(instruction, index);
  return for_components(type, [&](unsigned position) {
    Component one{instruction, component(out.shape(instruction), type, position)};
    for (unsigned index = 0; index < operands.size(); ++index) {
      one.operands.push_back(
          component(operands[index], llvm::TypeOf(llvm::GetOperand(instruction, index)), position));
    }
    return lower_component(out, one);
  });
}

Parts integer_arithmetic(Values& out, const Component& in) {
  return integer_operation(out, opcode_of(in.instruction), in.operands[0], in.operands[1]);
}

constexpr std::string_view floating_remainder = "fmod";

template <const std::string_view& name>
Part floating_arithmetic(Values& out, const Component& in) {
  return out.apply(name, in[0], in[1]);
}

Part negate(Values& out, const Component& in) { return out.compute(op::negate, in[0], {in[0]}); }

Part integer_comparison(Values& out, const Component& in) {
  return compare_integers(out, static_cast<Predicate>(llvm::GetICmpPredicate(in.instruction)),
                          in.operands[0], in.operands[1]);
}

/// The bits of an LLVMRealPredicate say for which relations it holds.
Part compare_floating(Values& out, unsigned predicate, const Part& a, const Part& b) {
  enum : unsigned { equal = 1, greater = 2, less = 4, unordered = 8, all = 15 };
  if (predicate == all - equal) return out.compare(op::not_equal, a, b);
  if ((predicate & unordered) != 0) {
    return out.apply(op::bit_xor, compare_floating(out, all - predicate, a, b), 1);
  }
  if (predicate == 0) return out.literal(shape_of(Scalar::boolean), 0);
  if (predicate == equal) return out.compare(op::equal, a, b);
  const std::string_view name = (predicate & equal) != 0 ? op::less_or_equal : op::less;
  if ((predicate & greater) == 0) return out.compare(name, a, b);
  const Part above = out.compare(name, b, a);
  return (predicate & less) == 0 ? above : out.apply(op::bit_or, above, out.compare(name, a, b));
}

Part floating_comparison(Values& out, const Component& in) {
  return compare_floating(out, llvm::GetFCmpPredicate(in.instruction), in[0], in[1]);
}

Parts resize(Values& out, const Component& in) { return repack(out, in.operands[0], in.shape); }
Parts extend_sign(Values& out, const Component& in) {
  return sign_extend(out, in.operands[0], in.shape);
}

template <bool is_signed>
Parts convert(Values& out, const Component& in) {
  if (in.shape.size() != 1 || in.operands[0].size() != 1) {
    return convert_wide(out, in.operands[0], in.shape, is_signed);
  }
  const Part from = is_signed ? sign_extended(out, in[0]) : in[0];
  const Part converted = out.cast(from, in.shape[0].with_sign(is_signed).scalar());
  return repack(out, {converted}, in.shape);
}

Parts pointer_to_integer(Values& out, const Component& in) {
  const Parts held = repack(out, {in[0].address()}, {integer_shape(in[0].bits)});
  return repack(out, held, in.shape);
}

Part integer_to_pointer(Values& out, const Component& in) {
  const Part address = repack(out, in.operands[0], {integer_shape(in.shape[0].bits)}).front();
  return out.compute(op::to_pointer, in.shape[0], {out.cast(address, Scalar::u64)});
}

Parts reinterpret(Values& out, llvm::Value instruction) {
  Parts parts = out.operand(instruction, 0);
  const Parts& shape = out.shape(instruction);
  if (!parts.front().type.is_pointer()) return repack(out, parts, shape);
  for (Part& part : parts) part = {shape[0].type, shape[0].bits, part.id, part.region};
  return parts;
}

Parts choose(Values& out, const Component& in) {
  Parts chosen;
  for (std::size_t index = 0; index < in.shape.size(); ++index) {
    chosen.push_back(out.choose(in[0], in.operands[1][index], in.operands[2][index]));
  }
  return chosen;
}

/// A struct's members are chosen together, so it counts as one component.
Parts select(Values& out, llvm::Value instruction) {
  if (llvm::GetTypeKind(llvm::TypeOf(instruction)) == TypeKind::vector) {
    return each_component<choose>(out, instruction);
  }
  return choose(out, {instruction,
                      out.shape(instruction),
                      {out.operand(instruction, 0), out.operand(instruction, 1),
                       out.operand(instruction, 2)}});
}

/// `updated` if `index` is `position`, and else `old`.
Parts if_index_is(Values& out, const Part& index, unsigned position, const Parts& updated,
                  const Parts& old) {
  if (const auto known = out.known_bits(index)) return *known == position ? updated : old;
  const Part is_it = out.compare(op::equal, index, out.literal(index, position));
  return choose(out, {nullptr, old, {{is_it}, updated, old}});
}

Parts extract_element(Values& out, llvm::Value instruction) {
  const llvm::Type type = llvm::TypeOf(llvm::GetOperand(instruction, 0));
  const Parts vector = out.operand(instruction, 0);
  const Part index = out.operand(instruction, 1).front();
  Parts found = out.zeros(out.shape(instruction));
  for (unsigned position = 0; position < element_count(type); ++position) {
    found = if_index_is(out, index, position, component(vector, type, position), found);
  }
  return found;
}

Parts insert_element(Values& out, llvm::Value instruction) {
  const llvm::Type type = llvm::TypeOf(instruction);
  const Parts vector = out.operand(instruction, 0);
  const Parts element = out.operand(instruction, 1);
  const Part index = out.operand(instruction, 2).front();
  return for_components(type, [&](unsigned position) {
    return if_index_is(out, index, position, element, component(vector, type, position));
  });
}

Parts shuffle_vector(Values& out, llvm::Value instruction) {
  const llvm::Type type = llvm::TypeOf(llvm::GetOperand(instruction, 0));
  const Parts sources[] = {out.operand(instruction, 0), out.operand(instruction, 1)};
  const unsigned count = element_count(type);
  return for_components(llvm::TypeOf(instruction), [&](unsigned position) {
    const int index = llvm::GetMaskValue(instruction, position);
    return index < 0 ? out.zeros(component(sources[0], type, 0))
                     : component(sources[index / count], type, index % count);
  });
}

/// The first of the parts that an extractvalue or an insertvalue selects.
std::ptrdiff_t first_selected_part(Values& out, llvm::Value instruction) {
  llvm::Type type = llvm::TypeOf(llvm::GetOperand(instruction, 0));
  std::size_t first = 0;
  for (const unsigned index :
       std::span(llvm::GetIndices(instruction), llvm::GetNumIndices(instruction))) {
    for (unsigned before = 0; before < index; ++before) {
      first += out.layout.shape(element_type(type, before)).size();
    }
    type = element_type(type, index);
  }
  return static_cast<std::ptrdiff_t>(first);
}

Parts extract_value(Values& out, llvm::Value instruction) {
  const Parts all = out.operand(instruction, 0);
  const auto first = all.begin() + first_selected_part(out, instruction);
  return {first, first + std::ssize(out.shape(instruction))};
}

Parts insert_value(Values& out, llvm::Value instruction) {
  Parts all = out.operand(instruction, 0);
  std::ranges::copy(out.operand(instruction, 1),
                    all.begin() + first_selected_part(out, instruction));
  return all;
}

Parts freeze(Values& out, llvm::Value instruction) { return out.operand(instruction, 0); }
Parts fence(Values& out, llvm::Value /*instruction*/) { return out.call("mem_fence", {}, {}); }

constexpr std::pair<Opcode, Lower> lowerings[] = {
    {Opcode::add, each_component<integer_arithmetic>},
    {Opcode::sub, each_component<integer_arithmetic>},
    {Opcode::mul, each_component<integer_arithmetic>},
    {Opcode::udiv, each_component<integer_arithmetic>},
    {Opcode::sdiv, each_component<integer_arithmetic>},
    {Opcode::urem, each_component<integer_arithmetic>},
    {Opcode::srem, each_component<integer_arithmetic>},
    {Opcode::shl, each_component<integer_arithmetic>},
    {Opcode::lshr, each_component<integer_arithmetic>},
    {Opcode::ashr, each_component<integer_arithmetic>},
    {Opcode::bit_and, each_component<integer_arithmetic>},
    {Opcode::bit_or, each_component<integer_arithmetic>},
    {Opcode::bit_xor, each_component<integer_arithmetic>},
    {Opcode::fadd, each_component<floating_arithmetic<op::add>>},
    {Opcode::fsub, each_component<floating_arithmetic<op::subtract>>},
    {Opcode::fmul, each_component<floating_arithmetic<op::multiply>>},
    {Opcode::fdiv, each_component<floating_arithmetic<op::divide>>},
    {Opcode::frem, each_component<floating_arithmetic<floating_remainder>>},
    {Opcode::fneg, each_component<negate>},
    {Opcode::icmp, each_component<integer_comparison>},
    {Opcode::fcmp, each_component<floating_comparison>},
    {Opcode::trunc, each_component<resize>},
    {Opcode::zext, each_component<resize>},
    {Opcode::sext, each_component<extend_sign>},
    {Opcode::fp_to_ui, each_component<convert<false>>},
    {Opcode::fp_to_si, each_component<convert<true>>},
    {Opcode::ui_to_fp, each_component<convert<false>>},
    {Opcode::si_to_fp, each_component<convert<true>>},
    {Opcode::fp_trunc, each_component<convert<false>>},
    {Opcode::fp_ext, each_component<convert<false>>},
    {Opcode::ptr_to_int, each_component<pointer_to_integer>},
    {Opcode::ptr_to_addr, each_component<pointer_to_integer>},
    {Opcode::int_to_ptr, each_component<integer_to_pointer>},
    {Opcode::bit_cast, reinterpret},
    {Opcode::addr_space_cast, reinterpret},
    {Opcode::select, select},
    {Opcode::extract_element, extract_element},
    {Opcode::insert_element, insert_element},
    {Opcode::shuffle_vector, shuffle_vector},
    {Opcode::extract_value, extract_value},
    {Opcode::insert_value, insert_value},
    {Opcode::freeze, freeze},
    {Opcode::fence, fence},
    {Opcode::call, lower_call},
    {Opcode::allocate, lower_allocate},
    {Opcode::get_element_ptr, lower_element_pointer},
    {Opcode::load, lower_load},
    {Opcode::store, lower_store},
    {Opcode::atomic_rmw, lower_atomic_update},
    {Opcode::atomic_cmp_xchg, lower_compare_exchange},
};

}  // namespace

Parts lower_instruction(Values& out, llvm::Value instruction) {
  const auto* row =
      std::ranges::find(lowerings, opcode_of(instruction), &std::pair<Opcode, Lower>::first);
  if (row != std::end(lowerings)) return row->second(out, instruction);
  throw Unsupported{"LLVM's instruction " +
                    std::string(trim(llvm::PrintValueToString(instruction)))};
}

}  // namespace clpersona::mockicd::lower
