#pragma once

// What is kept of clang's output for one translation unit: its kernels and its symbol references.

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

}  // namespace clpersona::mockicd::compiler
