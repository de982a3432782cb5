#pragma once

#include <map>

#include "mockicd/lower/code/layout.hpp"

namespace clpersona::mockicd::lower {

code::Linkage linkage_of(llvm::Value global);

/// The lowered module's tables, which its functions share.
class ModuleWriter {
 public:
  explicit ModuleWriter(llvm::Module source) : layout(source) {}

  std::uint32_t callee(code::Callee wanted);
  std::uint32_t file(std::string_view name);
  /// Adds a program-scope variable when it is first used. Throws Unsupported.
  std::uint32_t variable(llvm::Value global);
  std::uint32_t add_private_variable(llvm::Value named, std::uint64_t size,
                                     std::uint64_t alignment);
  /// Gives all variables their initial values, and returns the module. Throws Unsupported.
  code::Module finish();

  Layout layout;
  code::Module module;

 private:
  void initialise(std::uint32_t variable, std::uint64_t offset, llvm::Value constant);

  std::unordered_map<std::string, std::uint32_t> callees_;
  std::map<std::string, std::uint32_t, std::less<>> files_;
  std::unordered_map<llvm::Value, std::uint32_t> variables_;
  std::vector<llvm::Value> uninitialised_;
};

}  // namespace clpersona::mockicd::lower
