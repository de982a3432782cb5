#pragma once

// What is kept of clang's output for one translation unit: its kernels and its symbol references.

#include <string_view>

#include "persona/model/signature.hpp"

namespace clpersona::mockicd::compiler {

using persona::KernelSignature;
using persona::Parameter;

/// A function or a program-scope variable. In the IR, a kernel's __local variables are
/// program-scope too.
struct Symbol {
  enum class Linkage : std::uint8_t { declared, internal, weak, exported };
  enum class Storage : std::uint8_t { code, global, constant, local };

  std::string name;
  Linkage linkage = Linkage::declared;
  Storage storage = Storage::code;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  bool has_assembly = false;
  std::vector<std::uint32_t> uses;  ///< indices into Module::symbols
};

struct Module {
  std::vector<Symbol> symbols;
  std::vector<KernelSignature> kernels;  ///< in source order
};

/// Reads textual LLVM IR, as clang 14 to 22 write it for any of our targets. Throws Error.
Module read_module(std::string_view ir, std::size_t pointer_size);

/// Gives internal linkage to all functions except kernels, so that the optimiser drops unused ones.
std::string internalize_functions(std::string_view ir);

}  // namespace clpersona::mockicd::compiler
