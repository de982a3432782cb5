#include "mockicd/api/svm.hpp"

#include <bit>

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

void check_svm_flags(const Context& context, cl_svm_mem_flags flags) {
  const Device& device = context.device();
  const cl_device_svm_capabilities offered = svm_capabilities(context);
  const bool fine_grain = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
  const bool atomics = (flags & CL_MEM_SVM_ATOMICS) != 0;
  if (offered == 0)
    return apply_rule(Rule::svm_unsupported, device, "CL_DEVICE_SVM_CAPABILITIES is 0");
  if (std::popcount(flags & access_flags) > 1 ||
      (flags & ~(access_flags | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) != 0) {
    apply_rule(Rule::svm_bad_flags, device, "an allocation cannot be {}", mem_flags_text(flags));
  }
  if (atomics && !fine_grain) {
    apply_rule(Rule::svm_atomics_without_fine_grain, device,
               "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
  } else if (fine_grain && (offered & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0) {
    apply_rule(Rule::svm_fine_grain_unsupported, device,
               "CL_DEVICE_SVM_CAPABILITIES lacks CL_DEVICE_SVM_FINE_GRAIN_BUFFER");
  } else if (atomics && (offered & CL_DEVICE_SVM_ATOMICS) == 0) {
    apply_rule(Rule::svm_atomics_unsupported, device,
               "CL_DEVICE_SVM_CAPABILITIES lacks CL_DEVICE_SVM_ATOMICS");
  }
}

Submission svm_command(cl_command_queue queue, cl_uint num_events, const cl_event* wait_list,
                       cl_event* event) {
  Submission command(queue, num_events, wait_list, event);
  if (device_svm_capabilities(command.device) == 0) {
    apply_rule(Rule::svm_command_unsupported, command.device, "CL_DEVICE_SVM_CAPABILITIES is 0");
  }
  return command;
}

}  // namespace

cl_device_svm_capabilities svm_capabilities(const Context& context) {
  cl_device_svm_capabilities offered = 0;
  for (const Ref<Device>& each : context.devices) offered |= device_svm_capabilities(*each);
  return offered;
}

CL_ENTRY void* clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                          cl_uint alignment) {
  return CL_CALL(context, flags, size, alignment)(nullptr, [&]() -> void* {
    auto& owner = from_handle<Context>(context);
    Device& device = owner.device();
    check_svm_flags(owner, flags);
    if (size == 0) apply_rule(Rule::svm_zero_size, device, "the size is 0");
    if (size > owner.max_allocation()) {
      apply_rule(Rule::svm_over_max_alloc, device, "{}",
                 exceeds_limit(size, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", owner.max_allocation()));
    }
    if (alignment != 0 && !std::has_single_bit(alignment)) {
      apply_rule(Rule::svm_odd_alignment, device, "the alignment {} is no power of two", alignment);
    }
    SharedAllocation& allocation = allocate_shared(owner, &device, size, alignment);
    allocation.flags = flags;
    return allocation.start;
  });
}

CL_ENTRY void clSVMFree(cl_context context, void* svm_pointer) {
  CL_CALL(context, svm_pointer)
  ([&] {
    auto& owner = from_handle<Context>(context);
    if (svm_pointer != nullptr) free_shared(owner, svm_pointer);
  });
}

CL_ENTRY cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers,
                                 void* svm_pointers[], SvmFreeCallback pfn_free_func,
                                 void* user_data, cl_uint num_events, const cl_event* wait_list,
                                 cl_event* event) {
  return CL_CALL(command_queue, num_svm_pointers, svm_pointers, pfn_free_func, user_data,
                 num_events, wait_list, event)([&] {
    Submission command = svm_command(command_queue, num_events, wait_list, event);
    if ((num_svm_pointers == 0) != (svm_pointers == nullptr)) {
      reject(CL_INVALID_VALUE, "svm_pointers and their number, {}, disagree", num_svm_pointers);
    }
    if (num_svm_pointers == 0)
      apply_rule(Rule::svm_free_no_pointers, command.device, "there is no pointer");
    command.always_queue();
    return command.submit(CL_COMMAND_SVM_FREE, CL_FALSE,
                          [=, pointers = std::vector(svm_pointers, svm_pointers + num_svm_pointers),
                           &context = *command.queue.context]() mutable {
                            if (pfn_free_func != nullptr) {
                              return Call::current().unlocked([&] {
                                pfn_free_func(command_queue, num_svm_pointers, pointers.data(),
                                              user_data);
                              });
                            }
                            for (void* pointer : pointers) {
                              if (pointer != nullptr) free_shared(context, pointer);
                            }
                          });
  });
}

CL_ENTRY cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking, void* dst_ptr,
                                   const void* src_ptr, size_t size, cl_uint num_events,
                                   const cl_event* wait_list, cl_event* event) {
  return CL_CALL(command_queue, blocking, dst_ptr, src_ptr, size, num_events, wait_list,
                 event)([&] {
    Submission command = svm_command(command_queue, num_events, wait_list, event);
    return submit_pointer_copy(command, CL_COMMAND_SVM_MEMCPY, blocking, dst_ptr, src_ptr, size);
  });
}

CL_ENTRY cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void* svm_ptr,
                                    const void* pattern, size_t pattern_size, size_t size,
                                    cl_uint num_events, const cl_event* wait_list,
                                    cl_event* event) {
  return CL_CALL(command_queue, svm_ptr, pattern, pattern_size, size, num_events, wait_list,
                 event)([&] {
    Submission command = svm_command(command_queue, num_events, wait_list, event);
    return submit_pointer_fill(command, CL_COMMAND_SVM_MEMFILL, svm_ptr, pattern, pattern_size,
                               size);
  });
}

CL_ENTRY cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking,
                                cl_map_flags map_flags, void* svm_ptr, size_t size,
                                cl_uint num_events, const cl_event* wait_list, cl_event* event) {
  return CL_CALL(command_queue, blocking, map_flags, svm_ptr, size, num_events, wait_list,
                 event)([&] {
    Submission command = svm_command(command_queue, num_events, wait_list, event);
    check_pointer_range(command, svm_ptr, size);
    check_map_flags(command.device, map_flags);
    if (size == 0) apply_rule(Rule::svm_map_zero_size, command.device, "the size is 0");
    return command.submit(CL_COMMAND_SVM_MAP, blocking);
  });
}

CL_ENTRY cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void* svm_ptr, cl_uint num_events,
                                  const cl_event* wait_list, cl_event* event) {
  return CL_CALL(command_queue, svm_ptr, num_events, wait_list, event)([&] {
    Submission command = svm_command(command_queue, num_events, wait_list, event);
    check_pointer_range(command, svm_ptr, 0);
    return command.submit(CL_COMMAND_SVM_UNMAP);
  });
}

CL_ENTRY cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                                       const void** svm_pointers, const size_t* sizes,
                                       cl_mem_migration_flags flags, cl_uint num_events,
                                       const cl_event* wait_list, cl_event* event) {
  return CL_CALL(command_queue, num_svm_pointers, svm_pointers, sizes, flags, num_events, wait_list,
                 event)([&] {
    Submission command = svm_command(command_queue, num_events, wait_list, event);
    if (command.device.api_version < 210) {
      reject(CL_INVALID_OPERATION, "the platform is older than OpenCL 2.1");
    }
    if (num_svm_pointers == 0 || svm_pointers == nullptr) {
      reject(CL_INVALID_VALUE, "there is no pointer");
    }
    for (cl_uint at = 0; at < num_svm_pointers; ++at) {
      check_pointer_range(command, svm_pointers[at], sizes != nullptr ? sizes[at] : 0);
    }
    check_migration_flags(command.device, flags);
    apply_rule(Rule::svm_migrate_plain, command.device, "a migration is asked for");
    return command.submit(CL_COMMAND_SVM_MIGRATE_MEM);
  });
}

}  // namespace clpersona::mockicd
