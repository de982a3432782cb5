#include "mockicd/lower/helper/optimizer.hpp"

#include <map>

#include "mockicd/lower/code/ir.hpp"
#include "mockicd/lower/helper/signatures.hpp"
#include "mockicd/lower/helper/symbols.hpp"
#include "support/error.hpp"

namespace clpersona::mockicd::lower {
namespace {

/// The optimiser drops a call whose convention is not its callee's. For PTX, clang 20 calls kernels
/// so, and clang 21 gives a kernel's body the convention of a kernel.
void match_conventions(llvm::Value function) {
  if (llvm::name_of(function).starts_with(kernel_body_prefix))
    llvm::SetFunctionCallConv(function, 0);
  for (llvm::Value user : users_of(function)) {
    if (opcode_of(user) == Opcode::call && llvm::GetCalledValue(user) == function) {
      llvm::SetInstructionCallConv(user, llvm::GetFunctionCallConv(function));
    }
  }
}

/// Versions of LLVM differ in how far they raise the alignment of a variable, or of the pieces that
/// they split it into, which they name "variable.0" and so on.
void restore_alignments(const std::vector<compiler::Symbol>& before,
                        std::vector<compiler::Symbol>& after) {
  std::map<std::string_view, std::uint64_t> alignments;
  for (const compiler::Symbol& symbol : before) alignments.emplace(symbol.name, symbol.alignment);
  for (compiler::Symbol& symbol : after) {
    std::string_view name = symbol.name;
    while (!alignments.contains(name) && name.rfind('.') != std::string_view::npos) {
      name = name.substr(0, name.rfind('.'));
    }
    if (const auto found = alignments.find(name); found != alignments.end()) {
      symbol.alignment = std::min(symbol.alignment, found->second);
    }
  }
}

}  // namespace

llvm::Module with_only_kernels_exported(llvm::Module module) {
  const llvm::Module copy = llvm::CloneModule(module);
  llvm::StripModuleDebugInfo(copy);
  for (llvm::Value function : functions_of(copy)) {
    if (llvm::IsDeclaration(function) != 0) continue;
    if (!defines_kernel(function)) llvm::SetLinkage(function, llvm::Linkage::internal);
    // Otherwise a call of printf could become one of puts, which no device has.
    llvm::AddTargetDependentFunctionAttr(function, "no-builtins", "");
    match_conventions(function);
  }
  return copy;
}

std::vector<compiler::Symbol> optimized_symbols(llvm::Module module,
                                                const std::vector<compiler::Symbol>& before,
                                                bool is_thorough) {
  const llvm::Module copy = with_only_kernels_exported(module);
  const llvm::ErrorRef error = llvm::RunPasses(copy, is_thorough ? "default<O2>" : "default<O1>",
                                               nullptr, llvm::CreatePassBuilderOptions());
  if (error != nullptr) fail("LLVM cannot optimise the program: {}", llvm::GetErrorMessage(error));
  std::vector<compiler::Symbol> symbols = read_symbols(copy);
  restore_alignments(before, symbols);
  return symbols;
}

}  // namespace clpersona::mockicd::lower
