#include <algorithm>

#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/memory_flags.hpp"
#include "mockicd/core/conduct.hpp"
#include "mockicd/core/memory/shared_memory.hpp"

namespace clpersona::mockicd {
namespace {

/// A buffer uses such memory in place, so it must not reach beyond it.
void check_shared_memory_size(const Context& context, const void* host_data, std::size_t size) {
  const auto allocation = find_shared_allocation(context, host_data);
  if (!allocation) return;
  const std::size_t available =
      allocation->start + allocation->size - static_cast<const std::byte*>(host_data);
  if (size > available) {
    reject("over-shared-allocation", CL_INVALID_BUFFER_SIZE,
           "size ({}) exceeds the {} bytes of shared memory that follow host_ptr", size, available);
  }
}

void check_sub_buffer_region(RuleContext rules, const Memory& parent,
                             const cl_buffer_region& region) {
  if (region.size == 0) apply_rule(Rule::sub_buffer_zero_size, rules, "the region's size is 0");
  if (saturating_add(region.origin, region.size) > parent.size) {
    apply_rule(Rule::sub_buffer_out_of_range,
               rules.with(details_if(region.origin >= parent.size, Detail::past_end)),
               "the region's origin ({}) + size ({}) exceeds the buffer's size ({})", region.origin,
               region.size, parent.size);
  }
  const auto is_aligned_for = [&](const Ref<Device>& each) {
    const std::uint64_t alignment = each->number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    return alignment == 0 || region.origin % alignment == 0;
  };
  if (std::ranges::none_of(parent.context->devices, is_aligned_for)) {
    apply_rule(
        Rule::sub_buffer_misaligned,
        rules.resting_on(
            alignment_guess(rules.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8 * region.origin)),
        "the region's origin ({}) is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN ({} bytes)",
        region.origin, rules.device.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
  }
}

}  // namespace

cl_mem make_buffer(DeferredErrorSlot& deferred, Context& context, MemoryProperties properties,
                   cl_mem_flags flags, std::size_t size, void* host_ptr) {
  const RuleContext rules{context.device(), &deferred};
  begin_checks();
  flags |= properties.flags;
  check_memory_flags(rules, Place::buffer_flag, flags);
  if (size == 0) apply_rule(Rule::buffer_zero_size, rules, "size is 0");
  if (!has_unrestricted_size(rules.device, flags, properties)) {
    check_allocation_size(rules.with(host_pointer_details(flags)), context, size);
  }
  void* host_data = check_host_pointer(rules, flags, host_ptr);
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) check_shared_memory_size(context, host_data, size);
  end_checks(rules);
  const Ref<Memory> buffer = create<Memory>(context, CL_MEM_OBJECT_BUFFER, flags, size);
  buffer->properties = std::move(properties.list);
  if (properties.is_on_host) buffer->keep_on_host();
  buffer->finish_creation(deferred, host_data, {});
  return buffer->retained_handle();
}

CL_ENTRY cl_mem CL_API_CALL clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                                           void* host_ptr, cl_int* errcode_ret) {
  return CL_CALL(context, flags, size, host_ptr)(errcode_ret, [&](DeferredErrorSlot& deferred) {
    return make_buffer(deferred, from_handle<Context>(context), {}, flags, size, host_ptr);
  });
}

CL_ENTRY cl_mem CL_API_CALL clCreateBufferWithProperties(cl_context context,
                                                         const cl_mem_properties* properties,
                                                         cl_mem_flags flags, size_t size,
                                                         void* host_ptr, cl_int* errcode_ret) {
  return CL_CALL(context, properties, flags, size, host_ptr)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        auto& owner = from_handle<Context>(context);
        return make_buffer(deferred, owner,
                           check_memory_properties({owner.device(), &deferred}, properties), flags,
                           size, host_ptr);
      });
}

CL_ENTRY cl_mem CL_API_CALL clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                                              cl_buffer_create_type buffer_create_type,
                                              const void* buffer_create_info, cl_int* errcode_ret) {
  return CL_CALL(buffer, flags, buffer_create_type,
                 buffer_create_info)(errcode_ret, [&](DeferredErrorSlot& deferred) {
    const RuleContext rules{from_handle<Memory>(buffer).context->device(), &deferred};
    require_version(rules, 110);
    begin_checks();
    Memory& parent = buffer_from_handle(buffer);
    if (parent.parent) apply_rule(Rule::sub_buffer_of_sub_buffer, rules, "buffer is a sub-buffer");
    const cl_mem_flags all_flags = inherited_flags(rules, Place::sub_buffer_flag, parent, flags);
    if (buffer_create_type != CL_BUFFER_CREATE_TYPE_REGION) {
      apply_rule(Rule::sub_buffer_unknown_type, rules,
                 "buffer_create_type ({:#x}) is not CL_BUFFER_CREATE_TYPE_REGION",
                 buffer_create_type);
    }
    cl_buffer_region region{0, parent.size};
    if (buffer_create_info == nullptr) {
      apply_rule(Rule::sub_buffer_null_region, rules, "buffer_create_info is NULL");
    } else {
      region = *static_cast<const cl_buffer_region*>(buffer_create_info);
    }
    check_sub_buffer_region(rules, parent, region);
    end_checks(rules, Rule::sub_buffer_plain);
    const Ref<Memory> sub_buffer =
        create<Memory>(*parent.context, CL_MEM_OBJECT_BUFFER, all_flags, region.size);
    sub_buffer->make_view_of(parent, region.origin);
    sub_buffer->finish_creation(deferred, nullptr, {});
    return sub_buffer->retained_handle();
  });
}

}  // namespace clpersona::mockicd
