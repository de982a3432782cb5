#pragma once

// The part of LLVM's C API that the helper uses, as llvm-c/Core.h declares it without the prefix.
// The library is chosen at run time, so the build needs none of LLVM's headers.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace clpersona::mockicd::llvm {

using Attribute = struct OpaqueAttribute*;
using BasicBlock = struct OpaqueBasicBlock*;
using Context = struct OpaqueContext*;
using ErrorRef = struct OpaqueError*;
using Metadata = struct OpaqueMetadata*;
using Module = struct OpaqueModule*;
using PassOptions = struct OpaquePassOptions*;
using TargetData = struct OpaqueTargetData*;
using Type = struct OpaqueType*;
using Use = struct OpaqueUse*;
using Value = struct OpaqueValue*;
using Bool = int;

enum class TypeKind : int {
  void_type = 0,
  half = 1,
  single = 2,
  double_type = 3,
  integer = 8,
  function = 9,
  structure = 10,
  array = 11,
  pointer = 12,
  vector = 13,
  metadata = 14,
  target_extension = 20,
};

enum class Linkage : int {
  external = 0,
  available_externally = 1,
  link_once_any = 2,
  link_once_odr = 3,
  weak_any = 5,
  weak_odr = 6,
  internal = 8,
  private_linkage = 9,
  common = 14,
};

inline constexpr unsigned function_index = ~0U;  ///< of attributes. The result is 0.

/// Whether a function with this calling convention is a kernel: PTX's, SPIR's or AMDGPU's.
constexpr bool is_kernel_convention(unsigned convention) {
  return convention == 71 || convention == 76 || convention == 91;
}

// An optional function is null in the versions that lack it.
// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define LLVM_FUNCTION(result, name, ...) inline result (*name)(__VA_ARGS__) = nullptr;
#define LLVM_OPTIONAL LLVM_FUNCTION
#include "mockicd/lower/llvm_functions.def"
#undef LLVM_FUNCTION
#undef LLVM_OPTIONAL
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

inline std::string name_of(Value value) {
  std::size_t size = 0;
  const char* name = GetValueName2(value, &size);
  return {name, size};
}

inline unsigned attribute_kind(std::string_view name) {
  return GetEnumAttributeKindForName(name.data(), name.size());
}

}  // namespace clpersona::mockicd::llvm
