#pragma once

#include "mockicd/lower/code/function_writer.hpp"

namespace clpersona::mockicd::lower {

/// A function that is being lowered, with the parts of each of its values.
class Values : public FunctionWriter {
 public:
  using FunctionWriter::FunctionWriter;

  /// A constant expression is computed anew for each use. Throws Unsupported.
  Parts of(llvm::Value value);
  Parts operand(llvm::Value user, unsigned index) { return of(llvm::GetOperand(user, index)); }
  const Parts& shape(llvm::Value value) { return layout.shape(llvm::TypeOf(value)); }
  void define(llvm::Value value, Parts parts) { known_[value] = std::move(parts); }

 private:
  Parts of_constant(llvm::Value constant);

  std::unordered_map<llvm::Value, Parts> known_;
};

// Each returns the parts of an instruction or a constant expression, and throws Unsupported.
Parts lower_instruction(Values& out, llvm::Value instruction);
Parts lower_call(Values& out, llvm::Value call);
/// `name` is without its type suffixes. Null if the engine is left to look the name up.
std::optional<Parts> lower_intrinsic(Values& out, llvm::Value call, std::string_view name);
Parts lower_allocate(Values& out, llvm::Value instruction);
Parts lower_element_pointer(Values& out, llvm::Value instruction);
Parts lower_load(Values& out, llvm::Value instruction);
Parts lower_store(Values& out, llvm::Value instruction);
Parts lower_atomic_update(Values& out, llvm::Value instruction);
Parts lower_compare_exchange(Values& out, llvm::Value instruction);

/// The parts of a vector's component. A scalar is all of its own components.
Parts component(const Parts& parts, llvm::Type type, std::size_t index);

/// Joins `compute(component index)` for each component of `type`, which may be a scalar.
template <class Compute>
Parts for_components(llvm::Type type, const Compute& compute) {
  Parts all;
  for (unsigned index = 0; index < std::max(1U, element_count(type)); ++index) {
    for (const Part& part : Parts{compute(index)}) all.push_back(part);
  }
  return all;
}

}  // namespace clpersona::mockicd::lower
