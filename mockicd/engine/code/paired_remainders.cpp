#include <map>

#include "mockicd/engine/code/operators.hpp"
#include "mockicd/engine/code/rewrites.hpp"

namespace clpersona::mockicd::engine::code {
namespace {

void pair_in_block(Module& module, const Function& function, Block& block) {
  // The type of each division, by its operands.
  std::multimap<std::vector<RegisterId>, Type> divisions;
  const auto is = [&](const Instruction& instruction, std::string_view name) {
    const Callee& callee = module.callees[instruction.callee];
    return callee.name == name && callee.parameters.size() == 2;
  };
  const auto type_of = [&](const Instruction& instruction) {
    return module.callees[instruction.callee].parameters[0];
  };
  for (const Instruction& instruction : block.instructions) {
    if (is(instruction, op::divide)) divisions.emplace(instruction.operands, type_of(instruction));
  }
  for (Instruction& instruction : block.instructions) {
    if (!is(instruction, op::remainder) || instruction.operands.size() != 2) continue;
    // Only a division by zero shows the difference, and the plain remainder is faster.
    const Register& divisor = function.registers[instruction.operands[1]];
    if (divisor.kind == Register::Kind::literal && divisor.value != 0) continue;
    const Type type = type_of(instruction);
    const auto [first, end] = divisions.equal_range(instruction.operands);
    if (std::any_of(first, end, [&](const auto& division) { return division.second == type; })) {
      instruction.callee = operator_index(module, op::remainder_from_quotient, type, 2);
    }
  }
}

}  // namespace

void pair_remainders(Module& module) {
  for (Function& function : module.functions) {
    for (Block& block : function.blocks) pair_in_block(module, function, block);
  }
}

}  // namespace clpersona::mockicd::engine::code
