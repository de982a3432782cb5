#include "mockicd/api/common/memory_properties.hpp"

#include "mockicd/api/common/properties.hpp"

namespace clpersona::mockicd {
namespace {

constexpr cl_mem_flags unrestricted_size_flag = 1U << 23;  // CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL

constexpr std::pair<cl_mem_properties, cl_bitfield MemoryProperties::*> flag_properties[] = {
    {CL_MEM_FLAGS, &MemoryProperties::flags},
    {0x10001, &MemoryProperties::intel_flags},  // CL_MEM_FLAGS_INTEL
    {CL_MEM_ALLOC_FLAGS_INTEL, &MemoryProperties::allocation_flags}};

}  // namespace

MemoryProperties read_memory_properties(RuleContext rules, Place place,
                                        const cl_mem_properties* properties) {
  const bool is_object = place == Place::memory_property;
  const Rule unknown = is_object ? Rule::mem_unknown_property : Rule::unified_unknown_property;
  MemoryProperties read;
  for (const cl_mem_properties* pair = properties; pair != nullptr && *pair != 0; pair += 2) {
    // An unknown property may carry a list, so what follows it may not be in pairs.
    if (!check_extension_property(place, pair[0], rules, unknown)) break;
    for (const auto& [name, member] : flag_properties) {
      if (name == pair[0]) read.*member |= pair[1];
    }
  }
  if (is_object &&
      without_extension_flags(rules.device, Place::intel_memory_flag, read.intel_flags) != 0) {
    reject("unknown-intel-flag", CL_INVALID_PROPERTY,
           "CL_MEM_FLAGS_INTEL ({:#x}) contains an unknown flag", read.intel_flags);
  }
  read.list = property_list(properties);
  return read;
}

bool has_unrestricted_size(const Device& device, cl_mem_flags flags,
                           const MemoryProperties& properties) {
  return ((flags | properties.flags | properties.intel_flags) & unrestricted_size_flag) != 0 &&
         extension_name(device, Place::buffer_flag, unrestricted_size_flag);
}

}  // namespace clpersona::mockicd
