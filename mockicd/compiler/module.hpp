#pragma once

// What we keep of clang's output for one translation unit: its kernels, and who uses whom.

#include <string_view>

#include "persona/model/signature.hpp"

namespace clpersona::mockicd::compiler {

using persona::KernelSignature;
using persona::Parameter;

/// A function or a program-scope variable. A kernel's __local arrays are such variables.
struct Symbol {
  enum class Linkage : std::uint8_t { declared, internal, weak, exported };
  enum class Place : std::uint8_t { code, global, constant, local };

  std::string name;
  Linkage linkage = Linkage::declared;
  Place place = Place::code;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  bool has_assembly = false;
  std::vector<std::uint32_t> uses;  ///< positions in Module::symbols
};

struct Module {
  std::vector<Symbol> symbols;
  std::vector<KernelSignature> kernels;  ///< in the order of the source
};

/// Reads LLVM's text form, as clang 14 to 19 write it for any of our targets. Throws Error.
Module read_module(std::string_view ir, std::size_t pointer_size);

/// The same text with no function exported but the kernels, so that an optimiser drops the unused.
std::string with_private_functions(std::string_view ir);

}  // namespace clpersona::mockicd::compiler
