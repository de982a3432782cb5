#pragma once

// Units in, kernels out, each with all that it reaches through calls.

#include <set>

#include "mockicd/compiler/unit.hpp"

namespace clpersona::mockicd::compiler {

struct LinkedKernel {
  KernelSignature signature;
  std::shared_ptr<const Unit> unit;  ///< that defines it; null for a built-in kernel
  std::uint64_t local_bytes = 0;     ///< of its __local arrays
  std::uint64_t constant_bytes = 0;  ///< of the __constant variables that it uses
  bool uses_global_variables = false;
  bool uses_assembly = false;
  bool is_recursive = false;
  /// The compiler's functions that it calls: "get_global_id", "amd_bfe", "llvm.amdgcn.ds.swizzle".
  std::set<std::string> builtins;
  std::set<std::string> undefined;
};

struct Executable {
  const LinkedKernel* find(std::string_view name) const;

  Units units;
  std::vector<LinkedKernel> kernels;
  std::uint64_t global_variable_bytes = 0;
};

bool exports_plain_function(const Units& units);

/// Throws Failure for a symbol that is defined twice.
Executable link_units(const Units& units);

}  // namespace clpersona::mockicd::compiler
