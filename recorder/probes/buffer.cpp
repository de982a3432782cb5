// The making of buffers and sub-buffers.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

cl_int buffer_with(ProbeContext& b, cl_mem_flags flags, void* host = nullptr,
                   std::size_t size = ProbeContext::buffer_size) {
  return b.made(b.cl.clCreateBuffer(b.context(), flags, size, host, &b.code));
}

cl_int buffer_with_list(ProbeContext& b, const std::vector<cl_mem_properties>& list) {
  return b.made(b.cl.clCreateBufferWithProperties(b.context(), list.data(), CL_MEM_READ_WRITE,
                                                  ProbeContext::buffer_size, nullptr, &b.code));
}

cl_int sub_buffer_with(ProbeContext& b, cl_mem parent, cl_mem_flags flags,
                       cl_buffer_region region = {0, 64},
                       cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION) {
  require(b.version() >= 110);
  return b.made(b.cl.clCreateSubBuffer(parent, flags, type, &region, &b.code));
}

Outcome misaligned_sub_buffer(ProbeContext& b) {
  const cl_buffer_region region{base_alignment(b) / 2, 64};
  require(b.version() >= 110 && region.origin != 0);
  cl_mem part = b.cl.clCreateSubBuffer(b.buffer(0, region.origin + ProbeContext::buffer_size), 0,
                                       CL_BUFFER_CREATE_TYPE_REGION, &region, &b.code);
  return created_and_used(b, part, region.size, write_first_word);
}

constexpr cl_uint telltale_word = 0x600DF00D;

cl_mem buffer_over_host(ProbeContext& b) {
  constexpr std::size_t size = 65536;
  require(!b.settings.simulated);
  return b.prepared([&] {
    return b.cl.clCreateBuffer(b.context(), CL_MEM_USE_HOST_PTR, size, b.host(), &b.code);
  });
}

/// A driver may serve a read or write from the host's memory; a copy is the device's work.
void copy_first_word(ProbeContext& b, cl_mem from, cl_mem to) {
  b.prepare([&] {
    return b.cl.clEnqueueCopyBuffer(b.queue(), from, to, 0, 0, sizeof(cl_uint), 0, nullptr,
                                    nullptr);
  });
  b.prepare([&] { return b.cl.clFinish(b.queue()); });
}

bool host_pointer_sees_write(ProbeContext& b) {
  cl_mem shared = buffer_over_host(b);
  cl_mem source = b.buffer();
  b.prepare([&] {
    return b.cl.clEnqueueWriteBuffer(b.queue(), source, CL_TRUE, 0, sizeof telltale_word,
                                     &telltale_word, 0, nullptr, nullptr);
  });
  copy_first_word(b, source, shared);
  return *reinterpret_cast<const cl_uint*>(b.host()) == telltale_word;
}

bool first_use_sees_host_write(ProbeContext& b) {
  cl_mem shared = buffer_over_host(b);
  cl_mem target = b.buffer();
  *reinterpret_cast<cl_uint*>(b.host()) = telltale_word;
  copy_first_word(b, shared, target);
  cl_uint seen = 0;
  b.prepare([&] {
    return b.cl.clEnqueueReadBuffer(b.queue(), target, CL_TRUE, 0, sizeof seen, &seen, 0, nullptr,
                                    nullptr);
  });
  return seen == telltale_word;
}

}  // namespace

std::vector<Probe> buffer_probes() {
  return {
      {Rule::buffer_zero_size,
       [](ProbeContext& b) { return buffer_with(b, CL_MEM_READ_WRITE, nullptr, 0); }},
      {Rule::mem_unknown_flag,
       [](ProbeContext& b) { return buffer_with(b, CL_MEM_READ_WRITE | undefined_flag); }},
      {Rule::mem_two_access_flags,
       [](ProbeContext& b) { return buffer_with(b, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY); }},
      {Rule::mem_two_host_access_flags,
       [](ProbeContext& b) {
         require(b.version() >= 120);
         return buffer_with(b, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
       }},
      {Rule::mem_use_with_alloc_host_ptr,
       [](ProbeContext& b) {
         return buffer_with(b, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, b.host());
       }},
      {Rule::mem_use_with_copy_host_ptr,
       [](ProbeContext& b) {
         return buffer_with(b, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, b.host());
       }},
      {Rule::mem_host_ptr_missing,
       [](ProbeContext& b) { return buffer_with(b, CL_MEM_COPY_HOST_PTR); }},
      {Rule::mem_host_ptr_unasked,
       [](ProbeContext& b) { return buffer_with(b, CL_MEM_READ_WRITE, b.host()); }},
      {Rule::mem_properties_unsupported,
       [](ProbeContext& b) {
         require(b.version() < 300);
         return buffer_with_list(b, {0});
       }},
      {Rule::mem_unknown_property,
       [](ProbeContext& b) {
         require(b.version() >= 300);
         return buffer_with_list(b, {undefined_name, 1, 0});
       }},
      {Rule::mem_destructor_null_callback,
       [](ProbeContext& b) {
         require(b.version() >= 110);
         return b.cl.clSetMemObjectDestructorCallback(b.buffer(), nullptr, nullptr);
       }},

      {Rule::sub_buffer_plain, [](ProbeContext& b) { return sub_buffer_with(b, b.buffer(), 0); }},
      {Rule::sub_buffer_misaligned, misaligned_sub_buffer},
      {Rule::sub_buffer_zero_size,
       [](ProbeContext& b) {
         return sub_buffer_with(b, b.buffer(), 0, {0, 0});
       }},
      {Rule::sub_buffer_out_of_range,
       [](ProbeContext& b) {
         return sub_buffer_with(b, b.buffer(), 0, {0, ProbeContext::buffer_size + 4});
       }},
      {Rule::sub_buffer_of_sub_buffer,
       [](ProbeContext& b) { return sub_buffer_with(b, sub_buffer(b, b.buffer(), 0, 128), 0); }},
      {Rule::sub_buffer_unknown_type,
       [](ProbeContext& b) {
         return sub_buffer_with(b, b.buffer(), 0, {0, 64}, undefined_name);
       }},
      {Rule::sub_buffer_null_region,
       [](ProbeContext& b) {
         require(b.version() >= 110);
         return b.made(
             b.cl.clCreateSubBuffer(b.buffer(), 0, CL_BUFFER_CREATE_TYPE_REGION, nullptr, &b.code));
       }},
      {Rule::sub_buffer_host_ptr_flag,
       [](ProbeContext& b) { return sub_buffer_with(b, b.buffer(), CL_MEM_ALLOC_HOST_PTR); }},
      {Rule::sub_buffer_wider_access,
       [](ProbeContext& b) {
         return sub_buffer_with(b, b.buffer(CL_MEM_READ_ONLY), CL_MEM_READ_WRITE);
       }},
      {Rule::sub_buffer_wider_host_access,
       [](ProbeContext& b) {
         return sub_buffer_with(b, b.buffer(CL_MEM_HOST_NO_ACCESS), CL_MEM_HOST_READ_ONLY);
       }},

      {Trait::host_pointer_coherent, host_pointer_sees_write},
      {Trait::host_pointer_read_at_first_use, first_use_sees_host_write},
      {Trait::default_access_reported,
       [](ProbeContext& b) {
         return (b.info<cl_mem_flags>(b.cl.clGetMemObjectInfo, b.buffer(0), CL_MEM_FLAGS) &
                 CL_MEM_READ_WRITE) != 0;
       }},
  };
}

}  // namespace clpersona::recorder
