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
using Builder = struct OpaqueBuilder*;
using Context = struct OpaqueContext*;
using ErrorRef = struct OpaqueError*;
using MemoryBuffer = struct OpaqueMemoryBuffer*;
using Metadata = struct OpaqueMetadata*;
using MetadataEntries = struct OpaqueMetadataEntries*;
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
  external_weak = 12,
  common = 14,
};

enum class Opcode : int {
  none = 0,
  ret = 1,
  br = 2,
  switch_on = 3,
  unreachable = 7,
  add = 8,
  fadd = 9,
  sub = 10,
  fsub = 11,
  mul = 12,
  fmul = 13,
  udiv = 14,
  sdiv = 15,
  fdiv = 16,
  urem = 17,
  srem = 18,
  frem = 19,
  shl = 20,
  lshr = 21,
  ashr = 22,
  bit_and = 23,
  bit_or = 24,
  bit_xor = 25,
  allocate = 26,
  load = 27,
  store = 28,
  get_element_ptr = 29,
  trunc = 30,
  zext = 31,
  sext = 32,
  fp_to_ui = 33,
  fp_to_si = 34,
  ui_to_fp = 35,
  si_to_fp = 36,
  fp_trunc = 37,
  fp_ext = 38,
  ptr_to_int = 39,
  int_to_ptr = 40,
  bit_cast = 41,
  icmp = 42,
  fcmp = 43,
  phi = 44,
  call = 45,
  select = 46,
  extract_element = 50,
  insert_element = 51,
  shuffle_vector = 52,
  extract_value = 53,
  insert_value = 54,
  fence = 55,
  atomic_cmp_xchg = 56,
  atomic_rmw = 57,
  addr_space_cast = 60,
  fneg = 66,
  freeze = 68,
  ptr_to_addr = 69,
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
