#include <algorithm>

#include "mockicd/api/common/memory_flags.hpp"
#include "mockicd/core/conduct.hpp"

namespace clpersona::mockicd {
namespace {

cl_mem make_buffer(Context& context, std::vector<cl_mem_properties> properties, cl_mem_flags flags,
                   std::size_t size, void* host_ptr) {
  const Device& device = context.device();
  check_memory_flags(device, flags);
  if (size == 0) apply_rule(Rule::buffer_zero_size, device, "the size is 0");
  check_allocation_size(context, size);
  void* host_data = check_host_pointer(device, flags, host_ptr);
  const Ref<Memory> buffer = create<Memory>(context, CL_MEM_OBJECT_BUFFER, flags, size);
  buffer->properties = std::move(properties);
  buffer->finish_creation(host_data, {});
  return buffer->retained_handle();
}

void check_sub_buffer_region(const Memory& parent, const cl_buffer_region& region) {
  const Device& device = parent.context->device();
  if (region.size == 0) apply_rule(Rule::sub_buffer_zero_size, device, "the size is 0");
  if (saturating_add(region.origin, region.size) > parent.size) {
    apply_rule(Rule::sub_buffer_out_of_range, device, "{} bytes at {} end behind the buffer's {}",
               region.size, region.origin, parent.size);
  }
  const auto suits = [&](const Ref<Device>& each) {
    const std::uint64_t alignment = each->number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    return alignment == 0 || region.origin % alignment == 0;
  };
  if (std::ranges::none_of(parent.context->devices, suits)) {
    apply_rule(Rule::sub_buffer_misaligned, device,
               "the origin {} is no multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN ({} bytes)",
               region.origin, device.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
  }
}

}  // namespace

CL_ENTRY cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                               cl_int* errcode_ret) {
  return CL_CALL(context, flags, size, host_ptr)(errcode_ret, [&] {
    return make_buffer(from_handle<Context>(context), {}, flags, size, host_ptr);
  });
}

CL_ENTRY cl_mem clCreateBufferWithProperties(cl_context context,
                                             const cl_mem_properties* properties,
                                             cl_mem_flags flags, size_t size, void* host_ptr,
                                             cl_int* errcode_ret) {
  return CL_CALL(context, properties, flags, size, host_ptr)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    return make_buffer(owner, check_memory_properties(owner.device(), properties), flags, size,
                       host_ptr);
  });
}

CL_ENTRY cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                                  cl_buffer_create_type buffer_create_type,
                                  const void* buffer_create_info, cl_int* errcode_ret) {
  return CL_CALL(buffer, flags, buffer_create_type, buffer_create_info)(errcode_ret, [&] {
    auto& parent = from_handle<Memory>(buffer);
    const Device& device = parent.context->device();
    require_version(device, 110);
    if (parent.type != CL_MEM_OBJECT_BUFFER)
      reject(CL_INVALID_MEM_OBJECT, "the cl_mem is no buffer");
    if (parent.parent)
      apply_rule(Rule::sub_buffer_of_sub_buffer, device, "the parent is a sub-buffer");
    const cl_mem_flags all_flags = inherited_flags(parent, flags);
    if (buffer_create_type != CL_BUFFER_CREATE_TYPE_REGION) {
      apply_rule(Rule::sub_buffer_unknown_type, device, "{:#x} is no creation type",
                 buffer_create_type);
    }
    cl_buffer_region region{0, parent.size};
    if (buffer_create_info == nullptr) {
      apply_rule(Rule::sub_buffer_null_region, device, "the region is NULL");
    } else {
      region = *static_cast<const cl_buffer_region*>(buffer_create_info);
    }
    check_sub_buffer_region(parent, region);
    apply_rule(Rule::sub_buffer_plain, device, "a sub-buffer is asked for");
    const Ref<Memory> part =
        create<Memory>(*parent.context, CL_MEM_OBJECT_BUFFER, all_flags, region.size);
    part->make_view_of(parent, region.origin);
    part->finish_creation(nullptr, {});
    return part->retained_handle();
  });
}

}  // namespace clpersona::mockicd
