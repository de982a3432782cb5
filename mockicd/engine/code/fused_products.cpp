#include <optional>

#include "mockicd/engine/code/operators.hpp"
#include "mockicd/engine/code/rewrites.hpp"

namespace clpersona::mockicd::engine::code {
namespace {

class ProductFuser {
 public:
  ProductFuser(Module& module, Function& function)
      : module_(module), products_(function.registers.size()), stays_(function.registers.size()) {
    for (const Block& block : function.blocks) find_products(block);
    for (const Block& block : function.blocks) find_other_uses(block);
    for (Block& block : function.blocks) {
      for (Instruction& instruction : block.instructions) {
        if (is_sum(instruction)) fuse(instruction);
      }
    }
  }

 private:
  /// A product, or its negation.
  struct Product {
    const Block* block;
    RegisterId result;  ///< of the multiplication
    RegisterId left;
    RegisterId right;
    bool is_negated;
  };

  bool is_floating_operator(const Instruction& instruction, std::string_view name,
                            std::size_t arity) const {
    const Callee& callee = module_.callees[instruction.callee];
    return callee.name == name && callee.results.size() == 1 &&
           is_floating(callee.results[0].scalar) &&
           instruction.operands.size() == arity * instruction.results.size();
  }

  bool is_sum(const Instruction& instruction) const {
    return is_floating_operator(instruction, op::add, 2) ||
           is_floating_operator(instruction, op::subtract, 2);
  }

  void find_products(const Block& block) {
    for (const Instruction& instruction : block.instructions) {
      const bool multiplies = is_floating_operator(instruction, op::multiply, 2);
      if (!multiplies && !is_floating_operator(instruction, op::negate, 1)) continue;
      const std::size_t count = instruction.results.size();
      for (std::size_t index = 0; index < count; ++index) {
        const RegisterId result = instruction.results[index];
        const RegisterId first = instruction.operands[index];
        if (multiplies) {
          products_[result] = {&block, result, first, instruction.operands[count + index], false};
        } else if (std::optional<Product> negated = products_[first]) {
          negated->is_negated = !negated->is_negated;
          products_[result] = negated;
        }
      }
    }
  }

  void find_other_uses(const Block& block) {
    const auto note_use = [&](RegisterId used, bool may_fuse) {
      const std::optional<Product>& product = products_[used];
      if (product && (!may_fuse || product->block != &block)) stays_[product->result] = true;
    };
    for (const Instruction& instruction : block.instructions) {
      const bool may_fuse = is_sum(instruction) || is_floating_operator(instruction, op::negate, 1);
      for (const RegisterId operand : instruction.operands) note_use(operand, may_fuse);
    }
    for (const Edge& edge : block.edges) {
      for (const Move& move : edge.moves) note_use(move.value, false);
    }
    for (const RegisterId returned : block.returned) note_use(returned, false);
  }

  void fuse(Instruction& sum) {
    const std::size_t count = sum.results.size();
    const bool subtracts = module_.callees[sum.callee].name == op::subtract;
    for (std::size_t side = 0; side < 2; ++side) {
      std::vector<RegisterId> operands(3 * count);
      bool is_negated = false;
      std::size_t index = 0;
      for (; index < count; ++index) {
        const std::optional<Product>& product = products_[sum.operands[side * count + index]];
        if (!product || stays_[product->result]) break;
        if (index != 0 && product->is_negated != is_negated) break;
        is_negated = product->is_negated;
        operands[index] = product->left;
        operands[count + index] = product->right;
        operands[2 * count + index] = sum.operands[(1 - side) * count + index];
      }
      if (index < count) continue;
      const bool negates_addend = subtracts && side == 0;
      const bool negates_product = is_negated != (subtracts && side == 1);
      const std::string_view name =
          negates_product ? (negates_addend ? op::subtract_both : op::subtract_product)
                          : (negates_addend ? op::multiply_subtract : op::multiply_add);
      sum.operands = std::move(operands);
      sum.callee = operator_index(module_, name, module_.callees[sum.callee].results[0], 3);
      return;
    }
  }

  Module& module_;
  // By register.
  std::vector<std::optional<Product>> products_;
  std::vector<bool> stays_;
};

}  // namespace

void fuse_products(Module& module) {
  for (Function& function : module.functions) const ProductFuser fuser(module, function);
}

}  // namespace clpersona::mockicd::engine::code
