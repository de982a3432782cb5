// Vendors' variants of core functions.

#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/ext/functions.hpp"

namespace clpersona::mockicd {
namespace {

constexpr cl_bitfield location_host_nv = 1U << 0;
constexpr cl_bitfield pinned_nv = 1U << 1;

void check_flags_nv(cl_mem_flags flags, cl_bitfield flags_nv) {
  if ((flags_nv & ~(location_host_nv | pinned_nv)) != 0) {
    reject("unknown-flag", CL_INVALID_VALUE, "flags_NV ({:#x}) contains an unknown flag", flags_nv);
  }
  if ((flags_nv & location_host_nv) != 0 && (flags & CL_MEM_USE_HOST_PTR) != 0) {
    reject("host-location-with-host-ptr", CL_INVALID_VALUE,
           "CL_MEM_LOCATION_HOST_NV cannot be combined with CL_MEM_USE_HOST_PTR");
  }
  if (flags_nv != 0 && (flags & CL_MEM_HOST_NO_ACCESS) != 0) {
    reject("flags-without-host-access", CL_INVALID_VALUE,
           "flags_NV must be 0 if flags contains CL_MEM_HOST_NO_ACCESS");
  }
}

cl_mem CL_API_CALL clCreateBufferNV(cl_context context, cl_mem_flags flags, cl_bitfield flags_nv,
                                    size_t size, void* host_ptr, cl_int* errcode_ret) {
  return CL_CALL(context, flags, flags_nv, size, host_ptr)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        auto& owner = from_handle<Context>(context);
        if (size == 0) reject("zero-size", CL_INVALID_BUFFER_SIZE, "size is 0");
        check_flags_nv(flags, flags_nv);
        return make_buffer(deferred, owner, {.is_on_host = (flags_nv & location_host_nv) != 0},
                           flags, size, host_ptr);
      });
}

cl_mem CL_API_CALL clCreateBufferWithPropertiesINTEL(cl_context context,
                                                     const cl_mem_properties* properties,
                                                     cl_mem_flags flags, size_t size,
                                                     void* host_ptr, cl_int* errcode_ret) {
  return CL_CALL(context, properties, flags, size, host_ptr)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        auto& owner = from_handle<Context>(context);
        return make_buffer(
            deferred, owner,
            read_memory_properties({owner.device(), &deferred}, Place::memory_property, properties),
            flags, size, host_ptr);
      });
}

cl_mem CL_API_CALL clCreateImageWithPropertiesINTEL(cl_context context,
                                                    const cl_mem_properties* properties,
                                                    cl_mem_flags flags,
                                                    const cl_image_format* image_format,
                                                    const cl_image_desc* image_desc, void* host_ptr,
                                                    cl_int* errcode_ret) {
  return CL_CALL(context, properties, flags, image_format, image_desc, host_ptr)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        auto& owner = from_handle<Context>(context);
        return make_image(
            deferred, owner,
            read_memory_properties({owner.device(), &deferred}, Place::memory_property, properties),
            flags, image_format, image_desc, host_ptr);
      });
}

cl_int CL_API_CALL clSetKernelExecInfoARM(cl_kernel kernel, cl_uint param_name,
                                          size_t param_value_size, const void* param_value) {
  constexpr std::pair<cl_uint, cl_uint> core_names[] = {
      {CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM, CL_KERNEL_EXEC_INFO_SVM_PTRS},
      {CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM_ARM, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM}};
  return CL_CALL(kernel, param_name, param_value_size, param_value)([&] {
    cl_uint name = param_name;
    for (const auto& [own, core] : core_names) {
      if (param_name == own) name = core;
    }
    set_exec_info(from_handle<Kernel>(kernel), name, param_value_size, param_value);
  });
}

}  // namespace

std::vector<NamedFunction> vendor_functions() {
  return {NAMED_FUNCTION(clCreateBufferNV), NAMED_FUNCTION(clCreateBufferWithPropertiesINTEL),
          NAMED_FUNCTION(clCreateImageWithPropertiesINTEL), NAMED_FUNCTION(clSetKernelExecInfoARM)};
}

}  // namespace clpersona::mockicd
