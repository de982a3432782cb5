// Creating buffers and sub-buffers.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

cl_int buffer_with(ProbeContext& probe, cl_mem_flags flags, void* host = nullptr,
                   std::size_t size = ProbeContext::buffer_size) {
  return probe.adopt(probe.cl.clCreateBuffer(probe.context(), flags, size, host, &probe.errcode));
}

cl_int buffer_with_list(ProbeContext& probe, const std::vector<cl_mem_properties>& list) {
  return probe.adopt(
      probe.cl.clCreateBufferWithProperties(probe.context(), list.data(), CL_MEM_READ_WRITE,
                                            ProbeContext::buffer_size, nullptr, &probe.errcode));
}

cl_int sub_buffer_with(ProbeContext& probe, cl_mem parent, cl_mem_flags flags,
                       cl_buffer_region region = {0, 64},
                       cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION) {
  require(probe.version() >= 110);
  return probe.adopt(probe.cl.clCreateSubBuffer(parent, flags, type, &region, &probe.errcode));
}

Outcome misaligned_sub_buffer(ProbeContext& probe) {
  const cl_buffer_region region{base_alignment(probe) / 2, 64};
  require(probe.version() >= 110 && region.origin != 0);
  cl_mem part =
      probe.cl.clCreateSubBuffer(probe.buffer(0, region.origin + ProbeContext::buffer_size), 0,
                                 CL_BUFFER_CREATE_TYPE_REGION, &region, &probe.errcode);
  return create_and_use_outcome(probe, part, region.size, write_first_word);
}

constexpr cl_uint marker_word = 0x600DF00D;

cl_mem use_host_ptr_buffer(ProbeContext& probe) {
  constexpr std::size_t size = 65536;
  require(!probe.settings.simulated);
  return probe.create([&] {
    return probe.cl.clCreateBuffer(probe.context(), CL_MEM_USE_HOST_PTR, size, probe.host_memory(),
                                   &probe.errcode);
  });
}

/// Uses a copy, which runs on the device. A driver may serve a read or write from host memory.
void copy_first_word(ProbeContext& probe, cl_mem from, cl_mem to) {
  probe.set_up([&] {
    return probe.cl.clEnqueueCopyBuffer(probe.queue(), from, to, 0, 0, sizeof(cl_uint), 0, nullptr,
                                        nullptr);
  });
  probe.set_up([&] { return probe.cl.clFinish(probe.queue()); });
}

bool host_pointer_sees_write(ProbeContext& probe) {
  cl_mem shared = use_host_ptr_buffer(probe);
  cl_mem source = probe.buffer();
  probe.set_up([&] {
    return probe.cl.clEnqueueWriteBuffer(probe.queue(), source, CL_TRUE, 0, sizeof marker_word,
                                         &marker_word, 0, nullptr, nullptr);
  });
  copy_first_word(probe, source, shared);
  return *reinterpret_cast<const cl_uint*>(probe.host_memory()) == marker_word;
}

bool first_use_sees_host_write(ProbeContext& probe) {
  cl_mem shared = use_host_ptr_buffer(probe);
  cl_mem target = probe.buffer();
  *reinterpret_cast<cl_uint*>(probe.host_memory()) = marker_word;
  copy_first_word(probe, shared, target);
  cl_uint seen = 0;
  probe.set_up([&] {
    return probe.cl.clEnqueueReadBuffer(probe.queue(), target, CL_TRUE, 0, sizeof seen, &seen, 0,
                                        nullptr, nullptr);
  });
  return seen == marker_word;
}

}  // namespace

std::vector<Probe> buffer_probes() {
  return {
      {Rule::buffer_zero_size,
       [](ProbeContext& probe) { return buffer_with(probe, CL_MEM_READ_WRITE, nullptr, 0); }},
      {Rule::mem_unknown_flag,
       [](ProbeContext& probe) { return buffer_with(probe, CL_MEM_READ_WRITE | undefined_flag); }},
      {Rule::mem_two_access_flags,
       [](ProbeContext& probe) {
         return buffer_with(probe, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
       }},
      {Rule::mem_two_host_access_flags,
       [](ProbeContext& probe) {
         require(probe.version() >= 120);
         return buffer_with(probe, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
       }},
      {Rule::mem_use_with_alloc_host_ptr,
       [](ProbeContext& probe) {
         return buffer_with(probe, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
                            probe.host_memory());
       }},
      {Rule::mem_use_with_copy_host_ptr,
       [](ProbeContext& probe) {
         return buffer_with(probe, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, probe.host_memory());
       }},
      {Rule::mem_host_ptr_missing,
       [](ProbeContext& probe) { return buffer_with(probe, CL_MEM_COPY_HOST_PTR); }},
      {Rule::mem_host_ptr_unasked,
       [](ProbeContext& probe) {
         return buffer_with(probe, CL_MEM_READ_WRITE, probe.host_memory());
       }},
      {Rule::mem_properties_unsupported,
       [](ProbeContext& probe) {
         require(probe.version() < 300);
         return buffer_with_list(probe, {0});
       }},
      {Rule::mem_unknown_property,
       [](ProbeContext& probe) {
         require(probe.version() >= 300);
         return buffer_with_list(probe, {undefined_name, 1, 0});
       }},
      {Rule::mem_destructor_null_callback,
       [](ProbeContext& probe) {
         require(probe.version() >= 110);
         return probe.cl.clSetMemObjectDestructorCallback(probe.buffer(), nullptr, nullptr);
       }},

      {Rule::sub_buffer_plain,
       [](ProbeContext& probe) { return sub_buffer_with(probe, probe.buffer(), 0); }},
      {Rule::sub_buffer_misaligned, misaligned_sub_buffer},
      {Rule::sub_buffer_zero_size,
       [](ProbeContext& probe) {
         return sub_buffer_with(probe, probe.buffer(), 0, {0, 0});
       }},
      {Rule::sub_buffer_out_of_range,
       [](ProbeContext& probe) {
         return sub_buffer_with(probe, probe.buffer(), 0, {0, ProbeContext::buffer_size + 4});
       }},
      {Rule::sub_buffer_of_sub_buffer,
       [](ProbeContext& probe) {
         return sub_buffer_with(probe, sub_buffer(probe, probe.buffer(), 0, 128), 0);
       }},
      {Rule::sub_buffer_unknown_type,
       [](ProbeContext& probe) {
         return sub_buffer_with(probe, probe.buffer(), 0, {0, 64}, undefined_name);
       }},
      {Rule::sub_buffer_null_region,
       [](ProbeContext& probe) {
         require(probe.version() >= 110);
         return probe.adopt(probe.cl.clCreateSubBuffer(
             probe.buffer(), 0, CL_BUFFER_CREATE_TYPE_REGION, nullptr, &probe.errcode));
       }},
      {Rule::sub_buffer_host_ptr_flag,
       [](ProbeContext& probe) {
         return sub_buffer_with(probe, probe.buffer(), CL_MEM_ALLOC_HOST_PTR);
       }},
      {Rule::sub_buffer_wider_access,
       [](ProbeContext& probe) {
         return sub_buffer_with(probe, probe.buffer(CL_MEM_READ_ONLY), CL_MEM_READ_WRITE);
       }},
      {Rule::sub_buffer_wider_host_access,
       [](ProbeContext& probe) {
         return sub_buffer_with(probe, probe.buffer(CL_MEM_HOST_NO_ACCESS), CL_MEM_HOST_READ_ONLY);
       }},

      {Trait::host_pointer_coherent, host_pointer_sees_write},
      {Trait::host_pointer_read_at_first_use, first_use_sees_host_write},
      {Trait::default_access_reported,
       [](ProbeContext& probe) {
         return (probe.info<cl_mem_flags>(probe.cl.clGetMemObjectInfo, probe.buffer(0),
                                          CL_MEM_FLAGS) &
                 CL_MEM_READ_WRITE) != 0;
       }},
  };
}

}  // namespace clpersona::recorder
