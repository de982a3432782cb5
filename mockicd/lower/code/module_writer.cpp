#include "mockicd/lower/code/module_writer.hpp"

#include <cstring>

#include "support/text.hpp"

namespace clpersona::mockicd::lower {
namespace {

/// clang names a kernel's variable "kernel.name", and a copy "name.1". A string has no name.
std::string source_name_of_global(const std::string& symbol) {
  if (symbol.starts_with('.')) return "";
  std::vector<std::string> words = split(symbol, ".");
  while (!words.empty() && parse_unsigned(words.back())) words.pop_back();
  return words.empty() ? "" : words.back();
}

}  // namespace

code::Linkage linkage_of(llvm::Value global) {
  using enum llvm::Linkage;
  if (llvm::IsDeclaration(global) != 0) return code::Linkage::declared;
  const llvm::Linkage linkage = llvm::GetLinkage(global);
  if (linkage == external) return code::Linkage::exported;
  return linkage == internal || linkage == private_linkage || linkage == available_externally
             ? code::Linkage::internal
             : code::Linkage::weak;
}

std::uint32_t ModuleWriter::callee(code::Callee wanted) {
  std::string key = wanted.symbol + '\0' + wanted.name;
  for (const auto* types : {&wanted.results, &wanted.parameters}) {
    key += '\xFF';
    for (const Type& type : *types) {
      key += {static_cast<char>(type.scalar), static_cast<char>(type.count),
              static_cast<char>(type.space)};
    }
  }
  const auto [entry, is_new] = callees_.try_emplace(std::move(key), module.callees.size());
  if (is_new) module.callees.push_back(std::move(wanted));
  return entry->second;
}

std::uint32_t ModuleWriter::file(std::string_view name) {
  auto found = files_.find(name);
  if (found == files_.end()) {
    found = files_.emplace(name, module.files.size()).first;
    module.files.emplace_back(name);
  }
  return found->second;
}

std::uint32_t ModuleWriter::variable(llvm::Value global) {
  const auto [entry, is_new] = variables_.try_emplace(global, module.variables.size());
  if (!is_new) return entry->second;
  const llvm::Type type = llvm::GlobalGetValueType(global);
  const std::string symbol = llvm::name_of(global);
  Space space = layout.space_of(llvm::TypeOf(global));
  // Constants that initialise private arrays may be in the default address space.
  if (space == Space::private_memory || space == Space::generic) space = Space::global;
  module.variables.push_back(
      {.symbol = symbol,
       .name = source_name_of_global(symbol),
       .linkage = linkage_of(global),
       .space = space,
       .size = llvm::TypeIsSized(type) != 0 ? llvm::ABISizeOfType(layout.data, type) : 0,
       .alignment = std::max(1U, llvm::GetAlignment(global))});
  if (llvm::IsDeclaration(global) == 0) uninitialised_.push_back(global);
  return entry->second;
}

std::uint32_t ModuleWriter::add_private_variable(llvm::Value named, std::uint64_t size,
                                                 std::uint64_t alignment) {
  const std::string name = llvm::name_of(named);
  module.variables.push_back({.name = name.substr(0, name.find('.')),
                              .space = Space::private_memory,
                              .size = size,
                              .alignment = std::max<std::uint64_t>(1, alignment)});
  return static_cast<std::uint32_t>(module.variables.size() - 1);
}

code::Module ModuleWriter::finish() {
  while (!uninitialised_.empty()) {
    llvm::Value global = uninitialised_.back();
    uninitialised_.pop_back();
    initialise(variables_.at(global), 0, llvm::GetInitializer(global));
  }
  return std::move(module);
}

void ModuleWriter::initialise(std::uint32_t index, std::uint64_t offset, llvm::Value constant) {
  if (llvm::IsNull(constant) != 0 || llvm::IsUndef(constant) != 0) return;
  const llvm::Type type = llvm::TypeOf(constant);
  if (element_count(type) != 0 && opcode_of(constant) == Opcode::none) {
    for (unsigned element = 0; element < element_count(type); ++element) {
      initialise(index, offset + layout.element_offset(type, element),
                 constant_element(constant, element));
    }
    return;
  }

  std::uint64_t addend = 0;
  for (constant = without_casts(constant); opcode_of(constant) != Opcode::none;
       constant = without_casts(llvm::GetOperand(constant, 0))) {
    const Opcode opcode = opcode_of(constant);
    if (opcode == Opcode::get_element_ptr) {
      addend += offset_of(layout.data, constant).constant;
    } else if (opcode == Opcode::add &&
               llvm::IsAConstantInt(llvm::GetOperand(constant, 1)) != nullptr) {
      addend += llvm::ConstIntGetSExtValue(llvm::GetOperand(constant, 1));
    } else if (opcode != Opcode::ptr_to_int && opcode != Opcode::int_to_ptr) {
      throw Unsupported{"the initial value of " + module.variables[index].symbol};
    }
  }
  const auto size = static_cast<std::uint32_t>(llvm::StoreSizeOfType(layout.data, type));
  std::vector<std::uint64_t> words{0};
  if (llvm::IsAGlobalVariable(constant) != nullptr) {
    const std::uint32_t target = variable(constant);
    module.variables[index].relocations.push_back({offset, size, target});
  } else if (!layout.shape(llvm::TypeOf(constant)).front().type.is_pointer()) {
    words = layout.constant_bits(constant);
  }
  words.front() += addend;
  std::string& bytes = module.variables[index].bytes;
  bytes.resize(std::max<std::size_t>(bytes.size(), offset + size));
  std::memcpy(&bytes[offset], words.data(), std::min<std::size_t>(size, 8 * words.size()));
}

}  // namespace clpersona::mockicd::lower
