#include "mockicd/api/svm.hpp"

#include <bit>

#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/memory_flags.hpp"
#include "mockicd/api/common/pointer_commands.hpp"
#include "mockicd/api/common/transfers.hpp"
#include "mockicd/core/memory/shared_memory.hpp"

namespace clpersona::mockicd {
namespace {

using SvmFreeCallback = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

/// CL_DEVICE_SVM_CAPABILITIES_ARM, for cl_arm_shared_virtual_memory, has the same bits.
cl_device_svm_capabilities device_svm_capabilities(const Device& device) {
  return device.number(CL_DEVICE_SVM_CAPABILITIES) | device.number(CL_DEVICE_SVM_CAPABILITIES_ARM);
}

void check_svm_flags(RuleContext rules, const Context& context, cl_svm_mem_flags flags) {
  const cl_device_svm_capabilities offered = svm_capabilities(context);
  const bool fine_grain = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
  const bool atomics = (flags & CL_MEM_SVM_ATOMICS) != 0;
  if (offered == 0)
    return apply_rule(Rule::svm_unsupported, rules, "CL_DEVICE_SVM_CAPABILITIES is 0");
  const cl_svm_mem_flags core_flags =
      access_flags | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
  if (std::popcount(flags & access_flags) > 1 ||
      without_extension_flags(rules.device, Place::svm_flag, flags & ~core_flags) != 0) {
    apply_rule(
        Rule::svm_bad_flags,
        rules.with(details_if(std::popcount(flags & access_flags) <= 1, Detail::other_flags)),
        "flags ({}) is not valid for an SVM allocation", mem_flags_text(flags));
  }
  if (atomics && !fine_grain) {
    apply_rule(Rule::svm_atomics_without_fine_grain, rules,
               "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
  } else if (fine_grain && (offered & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0) {
    apply_rule(Rule::svm_fine_grain_unsupported, rules,
               "CL_DEVICE_SVM_CAPABILITIES lacks CL_DEVICE_SVM_FINE_GRAIN_BUFFER");
  } else if (atomics && (offered & CL_DEVICE_SVM_ATOMICS) == 0) {
    apply_rule(Rule::svm_atomics_unsupported, rules,
               "CL_DEVICE_SVM_CAPABILITIES lacks CL_DEVICE_SVM_ATOMICS");
  }
}

Submission svm_command(DeferredErrorSlot& deferred, cl_command_queue queue, cl_uint num_events,
                       const cl_event* wait_list, cl_event* event) {
  Submission command(deferred, queue, num_events, wait_list, event);
  require_svm(command);
  return command;
}

}  // namespace

void require_svm(const Submission& command) {
  if (device_svm_capabilities(command.device) == 0) {
    apply_rule(Rule::svm_command_unsupported, command, "CL_DEVICE_SVM_CAPABILITIES is 0");
  }
}

cl_device_svm_capabilities svm_capabilities(const Context& context) {
  cl_device_svm_capabilities offered = 0;
  for (const Ref<Device>& each : context.devices) offered |= device_svm_capabilities(*each);
  return offered;
}

CL_ENTRY void* CL_API_CALL clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                                      cl_uint alignment) {
  return CL_CALL(context, flags, size,
                 alignment)(nullptr, [&](DeferredErrorSlot& deferred) -> void* {
    auto& owner = from_handle<Context>(context);
    const RuleContext rules{owner.device(), &deferred};
    check_svm_flags(rules, owner, flags);
    if (size == 0) apply_rule(Rule::svm_zero_size, rules, "size is 0");
    if (size > owner.max_allocation() && !has_unrestricted_size(rules.device, flags)) {
      apply_rule(
          Rule::svm_over_max_alloc, rules.resting_on(allocation_guess(rules.device, size)), "{}",
          exceeds_limit("size", size, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", owner.max_allocation()));
    }
    if (alignment != 0 && !std::has_single_bit(alignment)) {
      apply_rule(Rule::svm_odd_alignment, rules, "alignment ({}) is not a power of two", alignment);
    } else if (alignment > sizeof(cl_long16)) {
      apply_rule(Rule::svm_large_alignment, rules,
                 "alignment ({}) exceeds the size of every data type", alignment);
    }
    SharedAllocation& allocation =
        allocate_shared(deferred, owner, &owner.device(), size, alignment);
    allocation.flags = flags;
    return allocation.start;
  });
}

CL_ENTRY void CL_API_CALL clSVMFree(cl_context context, void* svm_pointer) {
  CL_CALL(context, svm_pointer)
  ([&] {
    auto& owner = from_handle<Context>(context);
    if (svm_pointer != nullptr) free_shared(owner, "svm_pointer", svm_pointer);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueSVMFree(cl_command_queue command_queue,
                                             cl_uint num_svm_pointers, void* svm_pointers[],
                                             SvmFreeCallback pfn_free_func, void* user_data,
                                             cl_uint num_events_in_wait_list,
                                             const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, num_svm_pointers, svm_pointers, pfn_free_func, user_data,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command =
        svm_command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    if ((num_svm_pointers == 0) != (svm_pointers == nullptr)) {
      apply_rule(Rule::svm_list_mismatch,
                 command.with(details_if(svm_pointers == nullptr, Detail::null)),
                 "svm_pointers is inconsistent with num_svm_pointers ({})", num_svm_pointers);
      return command.submit(CL_COMMAND_SVM_FREE);
    }
    if (num_svm_pointers == 0)
      apply_rule(Rule::svm_free_no_pointers, command, "num_svm_pointers is 0");
    command.always_queue();
    if (pfn_free_func != nullptr) command.calls_application();
    return command.submit(
        CL_COMMAND_SVM_FREE, CL_FALSE,
        [=, pointers = std::vector(svm_pointers, svm_pointers + num_svm_pointers),
         context = command.queue.context] {
          if (pfn_free_func != nullptr) {
            std::vector<void*> copy = pointers;  // the callback may change it
            return Call::call_application(
                [&] { pfn_free_func(command_queue, num_svm_pointers, copy.data(), user_data); });
          }
          for (void* pointer : pointers) {
            if (pointer != nullptr) free_shared(*context, "an element of svm_pointers", pointer);
          }
        });
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueSVMMemcpy(cl_command_queue command_queue,
                                               cl_bool blocking_copy, void* dst_ptr,
                                               const void* src_ptr, size_t size,
                                               cl_uint num_events_in_wait_list,
                                               const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, blocking_copy, dst_ptr, src_ptr, size, num_events_in_wait_list,
                 event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command =
        svm_command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_pointer_copy(command, CL_COMMAND_SVM_MEMCPY, blocking_copy, dst_ptr, src_ptr,
                               size);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueSVMMemFill(cl_command_queue command_queue, void* svm_ptr,
                                                const void* pattern, size_t pattern_size,
                                                size_t size, cl_uint num_events_in_wait_list,
                                                const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, svm_ptr, pattern, pattern_size, size, num_events_in_wait_list,
                 event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command =
        svm_command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_pointer_fill(command, CL_COMMAND_SVM_MEMFILL, "svm_ptr", svm_ptr, pattern,
                               pattern_size, size);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map,
                                            cl_map_flags flags, void* svm_ptr, size_t size,
                                            cl_uint num_events_in_wait_list,
                                            const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, blocking_map, flags, svm_ptr, size, num_events_in_wait_list,
                 event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command =
        svm_command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    check_pointer_range(command, "svm_ptr", svm_ptr, size);
    // A map of fine-grained memory has nothing to do, and the recorder does not try one.
    const auto allocation = find_shared_allocation(*command.queue.context, svm_ptr);
    command.details |= details_if(allocation && allocation->start != svm_ptr &&
                                      (allocation->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0,
                                  Detail::inside);
    check_map_flags(command, flags);
    if (size == 0) apply_rule(Rule::svm_map_zero_size, command, "size is 0");
    return command.submit(CL_COMMAND_SVM_MAP, blocking_map);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueSVMUnmap(cl_command_queue command_queue, void* svm_ptr,
                                              cl_uint num_events_in_wait_list,
                                              const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, svm_ptr, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    Submission command =
        svm_command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    check_pointer_range(command, "svm_ptr", svm_ptr, 0);
    return command.submit(CL_COMMAND_SVM_UNMAP);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueSVMMigrateMem(
    cl_command_queue command_queue, cl_uint num_svm_pointers, const void** svm_pointers,
    const size_t* sizes, cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
    const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, num_svm_pointers, svm_pointers, sizes, flags,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command =
        svm_command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    if (command.device.api_version < 210) {
      reject("platform-too-old", CL_INVALID_OPERATION,
             "this function needs OpenCL 2.1, and the platform is older");
    }
    if (num_svm_pointers == 0 || svm_pointers == nullptr) {
      apply_rule(Rule::svm_list_mismatch,
                 command.with(details_if(svm_pointers == nullptr, Detail::null)),
                 "svm_pointers is NULL or num_svm_pointers is 0");
      num_svm_pointers = 0;
    }
    for (cl_uint at = 0; at < num_svm_pointers; ++at) {
      check_pointer_range(command, "an element of svm_pointers", svm_pointers[at],
                          sizes != nullptr ? sizes[at] : 0);
    }
    check_migration_flags(command, flags);
    command.valid_rule = Rule::svm_migrate_plain;
    return command.submit(CL_COMMAND_SVM_MIGRATE_MEM);
  });
}

}  // namespace clpersona::mockicd
