#include "mockicd/lower/code/values.hpp"

namespace clpersona::mockicd::lower {

Parts Values::of(llvm::Value value) {
  if (const auto found = known_.find(value); found != known_.end()) return found->second;
  if (llvm::IsAConstant(value) == nullptr) throw Unsupported{"a value of an unknown type"};
  return of_constant(value);
}

Parts Values::of_constant(llvm::Value constant) {
  if (opcode_of(constant) != Opcode::none) return lower_instruction(*this, constant);
  if (llvm::IsAGlobalAlias(constant) != nullptr) return of(llvm::AliasGetAliasee(constant));
  Parts parts = shape(constant);
  // A block holds the address of its function, but calls do not use it.
  if (llvm::IsNull(constant) != 0 || llvm::IsUndef(constant) != 0 ||
      llvm::IsAFunction(constant) != nullptr) {
    return zeros(parts);
  }
  if (llvm::IsAGlobalVariable(constant) != nullptr) {
    return known_[constant] = {pointer_to(parts.front(), module.variable(constant))};
  }
  if (element_count(llvm::TypeOf(constant)) != 0) {
    return for_components(llvm::TypeOf(constant),
                          [&](unsigned index) { return of(constant_element(constant, index)); });
  }
  if (parts.front().type.is_pointer()) throw Unsupported{"the address of a label"};
  const std::vector<std::uint64_t> bits = layout.constant_bits(constant);
  for (std::size_t index = 0; index < parts.size(); ++index)
    parts[index] = literal(parts[index], bits[index]);
  return known_[constant] = parts;
}

Parts component(const Parts& parts, llvm::Type type, std::size_t index) {
  if (llvm::GetTypeKind(type) != TypeKind::vector) return parts;
  const std::size_t size = parts.size() / element_count(type);
  const auto first = std::span(parts).subspan(index * size, size);
  return {first.begin(), first.end()};
}

}  // namespace clpersona::mockicd::lower
