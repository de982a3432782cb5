// cl_intel_unified_shared_memory.

#include <bit>

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/memory_flags.hpp"
#include "mockicd/api/common/pointer_commands.hpp"
#include "mockicd/api/common/properties.hpp"
#include "mockicd/core/memory/shared_memory.hpp"

namespace clpersona::mockicd {
namespace {

struct UnifiedRequest {
  cl_uint type;
  cl_uint capabilities_query;
  const cl_mem_properties_intel* properties;
  std::size_t size;
  cl_uint alignment;
};

MemoryProperties unified_properties(const Device& device, const cl_mem_properties_intel* list) {
  constexpr cl_bitfield known_flags = 7;  // write-combined, and the two initial placements
  MemoryProperties properties = read_memory_properties(device, Place::allocation_property, list);
  for_each_property(properties.list, device, Rule::unified_repeated_property, [](auto, auto) {});
  if ((properties.allocation_flags & ~known_flags) != 0) {
    apply_rule(Rule::unified_unknown_flag, device,
               "CL_MEM_ALLOC_FLAGS_INTEL ({:#x}) contains an unknown flag",
               properties.allocation_flags);
  }
  return properties;
}

void* allocate_unified(DeferredErrorSlot& deferred, cl_context context, cl_device_id device_handle,
                       const UnifiedRequest& request) {
  auto& owner = from_handle<Context>(context);
  const bool has_device = device_handle != nullptr || request.type == CL_MEM_TYPE_DEVICE_INTEL;
  Device* device = has_device ? &owner.member(device_handle) : nullptr;
  const cl_uint query = request.capabilities_query;
  if ((has_device ? device->number(query) : owner.greatest_answer(query)) == 0) {
    const std::string name = persona::query_name(persona::Scope::device, query);
    reject(name, CL_INVALID_OPERATION, "{} is 0", name);
  }
  const Device& conduct_of = has_device ? *device : owner.device();
  const MemoryProperties properties = unified_properties(conduct_of, request.properties);
  if (request.alignment != 0 && !std::has_single_bit(request.alignment)) {
    reject("odd-alignment", CL_INVALID_VALUE, "alignment ({}) is not a power of two",
           request.alignment);
  }
  if (request.size == 0) reject("zero-size", CL_INVALID_BUFFER_SIZE, "size is 0");
  const std::uint64_t limit = has_device ? device->max_allocation : owner.max_allocation();
  if (request.size > limit && !has_unrestricted_size(conduct_of, 0, properties)) {
    reject("over-max-alloc", CL_INVALID_BUFFER_SIZE, "{}",
           exceeds_limit("size", request.size, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", limit));
  }
  SharedAllocation& allocation =
      allocate_shared(deferred, owner, device, request.size, request.alignment);
  allocation.unified_type = request.type;
  allocation.flags = properties.allocation_flags;
  allocation.device = device;
  return allocation.start;
}

void free_unified(cl_context context, void* pointer) {
  auto& owner = from_handle<Context>(context);
  if (pointer != nullptr) free_shared(owner, "ptr", pointer);
}

/// The defaults are what the extension specifies for a pointer that is not in an allocation.
struct UnifiedInfo {
  cl_uint type = CL_MEM_TYPE_UNKNOWN_INTEL;
  void* start = nullptr;
  std::size_t size = 0;
  Device* device = nullptr;
  cl_bitfield flags = 0;
};

constexpr ObjectQuery<UnifiedInfo> unified_queries[] = {
    {CL_MEM_ALLOC_TYPE_INTEL, 100, [](UnifiedInfo& it) { return bytes_of(it.type); }},
    {CL_MEM_ALLOC_BASE_PTR_INTEL, 100, [](UnifiedInfo& it) { return bytes_of(it.start); }},
    {CL_MEM_ALLOC_SIZE_INTEL, 100, [](UnifiedInfo& it) { return bytes_of(it.size); }},
    {CL_MEM_ALLOC_DEVICE_INTEL, 100, [](UnifiedInfo& it) { return handle_bytes(it.device); }},
    {CL_MEM_ALLOC_FLAGS_INTEL, 100, [](UnifiedInfo& it) { return bytes_of(it.flags); }},
};

}  // namespace

CL_ENTRY void* CL_API_CALL clHostMemAllocINTEL(cl_context context,
                                               const cl_mem_properties_intel* properties,
                                               size_t size, cl_uint alignment,
                                               cl_int* errcode_ret) {
  return CL_CALL(context, properties, size, alignment)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        return allocate_unified(deferred, context, nullptr,
                                {CL_MEM_TYPE_HOST_INTEL, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
                                 properties, size, alignment});
      });
}

CL_ENTRY void* CL_API_CALL clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                                                 const cl_mem_properties_intel* properties,
                                                 size_t size, cl_uint alignment,
                                                 cl_int* errcode_ret) {
  return CL_CALL(context, device, properties, size, alignment)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        return allocate_unified(deferred, context, device,
                                {CL_MEM_TYPE_DEVICE_INTEL, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
                                 properties, size, alignment});
      });
}

CL_ENTRY void* CL_API_CALL clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                                                 const cl_mem_properties_intel* properties,
                                                 size_t size, cl_uint alignment,
                                                 cl_int* errcode_ret) {
  return CL_CALL(context, device, properties, size, alignment)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        return allocate_unified(
            deferred, context, device,
            {CL_MEM_TYPE_SHARED_INTEL, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
             properties, size, alignment});
      });
}

CL_ENTRY cl_int CL_API_CALL clMemFreeINTEL(cl_context context, void* ptr) {
  return CL_CALL(context, ptr)([&] { free_unified(context, ptr); });
}

// Pending commands keep their memory alive, so there is nothing to wait for.
CL_ENTRY cl_int CL_API_CALL clMemBlockingFreeINTEL(cl_context context, void* ptr) {
  return CL_CALL(context, ptr)([&] { free_unified(context, ptr); });
}

CL_ENTRY cl_int CL_API_CALL clGetMemAllocInfoINTEL(cl_context context, const void* ptr,
                                                   cl_mem_info_intel param_name,
                                                   size_t param_value_size, void* param_value,
                                                   size_t* param_value_size_ret) {
  return CL_CALL(context, ptr, param_name, param_value_size, param_value,
                 param_value_size_ret)([&] {
    const auto& owner = from_handle<Context>(context);
    UnifiedInfo info;
    if (const auto found = find_shared_allocation(owner, ptr); found && found->unified_type != 0) {
      info = {found->unified_type, found->start, found->size, found->device.get(), found->flags};
    }
    answer_query(unified_queries, info, owner.device(), param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueMemFillINTEL(cl_command_queue command_queue, void* dst_ptr,
                                                  const void* pattern, size_t pattern_size,
                                                  size_t size, cl_uint num_events_in_wait_list,
                                                  const cl_event* event_wait_list,
                                                  cl_event* event) {
  return CL_CALL(command_queue, dst_ptr, pattern, pattern_size, size, num_events_in_wait_list,
                 event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_pointer_fill(command, CL_COMMAND_MEMFILL_INTEL, "dst_ptr", dst_ptr, pattern,
                               pattern_size, size);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueMemsetINTEL(cl_command_queue command_queue, void* dst_ptr,
                                                 cl_int value, size_t size,
                                                 cl_uint num_events_in_wait_list,
                                                 const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, dst_ptr, value, size, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const auto byte = static_cast<unsigned char>(value);
    return submit_pointer_fill(command, CL_COMMAND_MEMFILL_INTEL, "dst_ptr", dst_ptr, &byte, 1,
                               size);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueMemcpyINTEL(cl_command_queue command_queue, cl_bool blocking,
                                                 void* dst_ptr, const void* src_ptr, size_t size,
                                                 cl_uint num_events_in_wait_list,
                                                 const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, blocking, dst_ptr, src_ptr, size, num_events_in_wait_list,
                 event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_pointer_copy(command, CL_COMMAND_MEMCPY_INTEL, blocking, dst_ptr, src_ptr, size);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueMemAdviseINTEL(cl_command_queue command_queue, const void* ptr,
                                                    size_t size, cl_mem_advice_intel advice,
                                                    cl_uint num_events_in_wait_list,
                                                    const cl_event* event_wait_list,
                                                    cl_event* event) {
  return CL_CALL(command_queue, ptr, size, advice, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    check_pointer_range(command, "ptr", ptr, size);
    return command.submit(CL_COMMAND_MEMADVISE_INTEL);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueMigrateMemINTEL(
    cl_command_queue command_queue, const void* ptr, size_t size, cl_mem_migration_flags flags,
    cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, ptr, size, flags, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    check_pointer_range(command, "ptr", ptr, size);
    check_migration_flags(command, flags);
    return command.submit(CL_COMMAND_MIGRATEMEM_INTEL);
  });
}

}  // namespace clpersona::mockicd
