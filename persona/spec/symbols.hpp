#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "persona/spec/opencl.hpp"

namespace clpersona::persona {

/// A family of named constants in tables/symbols.def.
enum class Symbols : std::uint8_t {
  none,
  error,
  device_type,
  fp_config,
  cache_type,
  local_mem_type,
  exec_capabilities,
  queue_properties,
  svm_capabilities,
  svm_type_capabilities,
  atomic_capabilities,
  enqueue_capabilities,
  affinity_domain,
  partition,
  dot_product,
  kernel_clock,
  platform_command_buffer,
  command_buffer,
  mutable_dispatch,
  terminate,
  semaphore_type,
  semaphore_handle,
  memory_handle,
  fp_atomics,
  usm_capabilities,
  queue_capabilities_intel,
  features_intel,
  svm_capabilities_arm,
  scheduling_arm,
  termination_arm,
  alloc_flags_img,
  scheduling_img,
  channel_order,
  channel_type,
  mem_object_type,
  mem_flags,
  map_flags,
  command_type,
  object_query,
};

struct Symbol {
  Symbols group;
  std::string_view name;
  std::int64_t value;
};

std::span<const Symbol> symbols_of(Symbols group);

/// The constant's name, or its number where it has none.
std::string symbol_name(Symbols group, std::int64_t value);

/// Reads a name, in any letter case, or a number. Throws Error, suggesting similar names.
std::int64_t parse_symbol(Symbols group, std::string_view text);

/// One name for each bit set; the bits without a name come last, as one number.
std::vector<std::string> flag_names(Symbols group, std::uint64_t bits);

/// Flags as "A|B", or "0".
std::string flags_text(Symbols group, std::uint64_t bits);
std::uint64_t parse_flags(Symbols group, std::string_view text);

inline std::string error_name(cl_int code) { return symbol_name(Symbols::error, code); }
cl_int parse_error_code(std::string_view text);

}  // namespace clpersona::persona
