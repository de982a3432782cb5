#include "mockicd/api/common/memory_flags.hpp"

namespace clpersona::mockicd {
namespace {

Details flag_details(cl_mem_flags flags) {
  return details_if((flags & CL_MEM_READ_WRITE) != 0, Detail::read_write) |
         details_if((flags & CL_MEM_HOST_NO_ACCESS) != 0, Detail::no_access);
}

}  // namespace

void check_memory_flags(RuleContext rules, Place place, cl_mem_flags flags) {
  const cl_mem_flags core_flags =
      access_flags | host_pointer_flags | (rules.device.api_version >= 120 ? host_access_flags : 0);
  const cl_mem_flags unknown = without_extension_flags(rules.device, place, flags & ~core_flags);
  if (unknown != 0) {
    apply_rule(Rule::mem_unknown_flag,
               rules.with(details_if(unknown <= INT32_MAX, Detail::low_flag)),
               "flags contains {}, which the device does not support", mem_flags_text(unknown));
  }
  constexpr std::pair<cl_mem_flags, Rule> exclusive[] = {
      {access_flags, Rule::mem_two_access_flags},
      {host_access_flags, Rule::mem_two_host_access_flags},
      {CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, Rule::mem_use_with_alloc_host_ptr},
      {CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, Rule::mem_use_with_copy_host_ptr},
  };
  for (const auto& [group, rule] : exclusive) {
    const cl_mem_flags given = flags & group;
    if ((given & (given - 1)) == 0) continue;
    apply_rule(rule, rules.with(flag_details(given)),
               "flags contains {}, which are mutually exclusive", mem_flags_text(given));
  }
}

void* check_host_pointer(RuleContext rules, cl_mem_flags flags, void* host_ptr) {
  const cl_mem_flags users = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  if (users != 0 && host_ptr == nullptr) {
    apply_rule(Rule::mem_host_ptr_missing,
               rules.with(details_if(users == CL_MEM_USE_HOST_PTR, Detail::use_host_ptr)),
               "host_ptr is NULL, but flags contains {}", mem_flags_text(users));
  } else if (users == 0 && host_ptr != nullptr) {
    apply_rule(
        Rule::mem_host_ptr_unasked, rules,
        "host_ptr is not NULL, but flags has neither CL_MEM_USE_HOST_PTR nor CL_MEM_COPY_HOST_PTR");
  }
  return users != 0 ? host_ptr : nullptr;
}

cl_mem_flags inherited_flags(RuleContext rules, Place place, const Memory& parent,
                             cl_mem_flags flags) {
  check_memory_flags(rules, place, flags);
  if ((flags & host_pointer_flags) != 0) {
    apply_rule(Rule::sub_buffer_host_ptr_flag, rules.with(host_pointer_details(flags)),
               "flags contains {}, which can only be inherited from the parent",
               mem_flags_text(flags & host_pointer_flags));
  }
  const auto with_inherited = [&](cl_mem_flags of_parent) {
    const bool inherits = place != Place::image_flag ||
                          rules.device.has_lax_trait(Trait::image_inherits_flags, rules.details);
    return (flags & ~host_pointer_flags) |
           (inherits ? (parent.flags & host_pointer_flags) | of_parent : 0);
  };
  if (parent.is_unrestricted()) return with_inherited(0);
  const cl_mem_flags access = flags & access_flags;
  const cl_mem_flags parent_access = parent.flags & access_flags;
  if ((parent_access & ~CL_MEM_READ_WRITE) != 0 && (access & ~parent_access) != 0) {
    apply_rule(Rule::sub_buffer_wider_access, rules.with(flag_details(access)),
               "flags contains {}, but the parent was created with {}", mem_flags_text(access),
               mem_flags_text(parent_access));
  }
  const cl_mem_flags host_access = flags & host_access_flags;
  const cl_mem_flags parent_host_access = parent.flags & host_access_flags;
  if (parent_host_access != 0 &&
      (host_access & ~(parent_host_access | CL_MEM_HOST_NO_ACCESS)) != 0) {
    apply_rule(Rule::sub_buffer_wider_host_access, rules.with(flag_details(parent_host_access)),
               "flags contains {}, but the parent was created with {}", mem_flags_text(host_access),
               mem_flags_text(parent_host_access));
  }
  return with_inherited((access == 0 ? parent_access : 0) |
                        (host_access == 0 ? parent_host_access : 0));
}

MemoryProperties check_memory_properties(RuleContext rules, const cl_mem_properties* properties) {
  begin_checks();
  if (rules.device.api_version < 300) {
    apply_rule(Rule::mem_properties_unsupported, rules,
               "this function needs OpenCL 3.0, and the platform is older");
  }
  return read_memory_properties(rules, Place::memory_property, properties);
}

void check_migration_flags(RuleContext rules, cl_mem_migration_flags flags) {
  if ((flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) != 0) {
    apply_rule(Rule::migrate_unknown_flag, rules, "flags ({:#x}) contains an unknown flag", flags);
  }
}

void check_allocation_size(RuleContext rules, const Context& context, std::size_t size) {
  const std::uint64_t limit = context.max_allocation();
  if (size < limit) return;
  const std::uint64_t all = context.greatest_answer(CL_DEVICE_GLOBAL_MEM_SIZE);
  if (size == limit) {
    apply_rule(Rule::buffer_at_max_alloc, rules, "size ({}) equals CL_DEVICE_MAX_MEM_ALLOC_SIZE",
               size);
    return;
  }
  const Guesses guesses = allocation_guess(rules.device, size);
  if (size > all && all > limit) {
    apply_rule(Rule::buffer_over_global_memory, rules.resting_on(guesses), "{}",
               exceeds_limit("size", size, "CL_DEVICE_GLOBAL_MEM_SIZE", all));
  } else {
    apply_rule(size > all ? Rule::buffer_over_global_memory : Rule::buffer_over_max_alloc,
               rules.resting_on(guesses), "{}",
               exceeds_limit("size", size, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", limit));
  }
}

}  // namespace clpersona::mockicd
