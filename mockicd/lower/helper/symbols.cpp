#include "mockicd/lower/helper/symbols.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "mockicd/compiler/text_scanning.hpp"
#include "mockicd/lower/code/ir.hpp"
#include "mockicd/lower/code/module_writer.hpp"
#include "mockicd/lower/helper/signatures.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::lower {
namespace {

using compiler::Symbol;

constexpr unsigned local_address_space = 3;  ///< on every target

/// In the order of code::Linkage.
constexpr Symbol::Linkage symbol_linkages[] = {Symbol::Linkage::declared, Symbol::Linkage::internal,
                                               Symbol::Linkage::weak, Symbol::Linkage::exported};

bool is_kernel_body(llvm::Value global) {
  return llvm::name_of(global).starts_with(kernel_body_prefix);
}

/// An empty asm statement is only an optimisation barrier, which every compiler accepts. Before
/// version 18, LLVM's C API can only print one: `asm "text", "constraints"`.
bool has_instructions(llvm::Value assembly) {
  using compiler::text_after;
  return !text_after(text_after(llvm::PrintValueToString(assembly), " asm "), "\"")
              .starts_with('"');
}

class SymbolTable {
 public:
  std::vector<Symbol> read(llvm::Module module) {
    // Variables come first and in order, because that is how local memory is laid out.
    std::vector<llvm::Value> variables;
    for (auto* each = llvm::GetFirstGlobal(module); each != nullptr;
         each = llvm::GetNextGlobal(each)) {
      if (llvm::name_of(each).starts_with("llvm.")) continue;
      add_variable(each, llvm::GetModuleDataLayout(module));
      if (llvm::IsDeclaration(each) == 0) variables.push_back(each);
    }
    for (llvm::Value variable : variables) add_uses(variable, {llvm::GetInitializer(variable)});
    for (llvm::Value function : functions_of(module)) {
      if (llvm::IsDeclaration(function) == 0) add_function(function);
    }
    for (auto* each = llvm::GetFirstGlobalAlias(module); each != nullptr;
         each = llvm::GetNextGlobalAlias(each)) {
      define(each);
      add_uses(each, {llvm::AliasGetAliasee(each)});
    }
    return std::move(symbols_);
  }

 private:
  /// A kernel and its body are one symbol.
  std::uint32_t index_of(llvm::Value global) {
    std::string name = llvm::name_of(global);
    if (name.starts_with(kernel_body_prefix)) name.erase(0, kernel_body_prefix.size());
    // SPIR-V need not name anything.
    if (name.empty())
      name = format(".{}", unnamed_.try_emplace(global, unnamed_.size()).first->second);
    const auto [entry, is_new] = indices_.try_emplace(std::move(name), symbols_.size());
    if (is_new) symbols_.push_back({.name = entry->first});
    return entry->second;
  }

  Symbol& define(llvm::Value global) {
    const std::uint32_t index = index_of(global);
    symbols_[index].linkage = symbol_linkages[static_cast<std::size_t>(linkage_of(global))];
    return symbols_[index];
  }

  void add_variable(llvm::Value variable, llvm::TargetData layout) {
    Symbol& symbol = define(variable);
    if (llvm::GetPointerAddressSpace(llvm::TypeOf(variable)) == local_address_space) {
      symbol.storage = Symbol::Storage::local;
    } else {
      symbol.storage = llvm::IsGlobalConstant(variable) != 0 ? Symbol::Storage::constant
                                                             : Symbol::Storage::global;
    }
    const llvm::Type type = llvm::GlobalGetValueType(variable);
    if (llvm::TypeIsSized(type) == 0) return;
    symbol.size = llvm::ABISizeOfType(layout, type);
    const unsigned stated = llvm::GetAlignment(variable);
    symbol.alignment = stated != 0 ? stated : llvm::ABIAlignmentOfType(layout, type);
  }

  void add_function(llvm::Value function) {
    const std::uint32_t index = index_of(function);
    if (!is_kernel_body(function)) define(function);
    std::vector<llvm::Value> constants;
    for (llvm::Value instruction : instructions_of_function(function)) {
      for (int position = 0; position < llvm::GetNumOperands(instruction); ++position) {
        llvm::Value operand = llvm::GetOperand(instruction, position);
        if (llvm::IsAConstant(operand) != nullptr) {
          constants.push_back(operand);
        } else if (llvm::IsAInlineAsm(operand) != nullptr && !symbols_[index].has_assembly) {
          symbols_[index].has_assembly = has_instructions(operand);
        }
      }
    }
    add_uses(function, std::move(constants));
  }

  void add_uses(llvm::Value user, std::vector<llvm::Value> constants) {
    const std::uint32_t index = index_of(user);
    std::set<std::uint32_t> uses(symbols_[index].uses.begin(), symbols_[index].uses.end());
    std::unordered_set<llvm::Value> seen;
    for (std::size_t next = 0; next < constants.size(); ++next) {
      llvm::Value constant = constants[next];
      if (llvm::IsAConstant(constant) == nullptr || !seen.insert(constant).second) continue;
      if (llvm::IsAGlobalValue(constant) == nullptr) {
        for (int position = 0; position < llvm::GetNumOperands(constant); ++position) {
          constants.push_back(llvm::GetOperand(constant, position));
        }
      } else if (const std::uint32_t used = index_of(constant);
                 used != index || constant == user || !is_kernel_body(constant)) {
        uses.insert(used);
      }
    }
    symbols_[index].uses.assign(uses.begin(), uses.end());
  }

  std::vector<Symbol> symbols_;
  std::unordered_map<std::string, std::uint32_t> indices_;
  std::unordered_map<llvm::Value, std::size_t> unnamed_;
};

}  // namespace

std::vector<Symbol> read_symbols(llvm::Module module) { return SymbolTable().read(module); }

}  // namespace clpersona::mockicd::lower
