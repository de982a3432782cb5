// Shared virtual memory.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

constexpr cl_device_svm_capabilities coarse_grain = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
constexpr cl_device_svm_capabilities fine_grain = CL_DEVICE_SVM_FINE_GRAIN_BUFFER;

void require_svm(const ProbeContext& b, cl_device_svm_capabilities present,
                 cl_device_svm_capabilities absent = 0) {
  require((b.number(CL_DEVICE_SVM_CAPABILITIES) & (present | absent)) == present);
}

void* allocate_svm(ProbeContext& b, cl_svm_mem_flags flags, std::size_t size, cl_uint alignment) {
  cl_context context = b.context();
  void* pointer = b.cl.clSVMAlloc(context, flags, size, alignment);
  if (pointer != nullptr)
    b.afterwards([&b, context, pointer] { b.cl.clSVMFree(context, pointer); });
  return pointer;
}

Outcome try_svm(ProbeContext& b, cl_svm_mem_flags flags,
                std::size_t size = ProbeContext::buffer_size, cl_uint alignment = 0) {
  return allocate_svm(b, flags, size, alignment) != nullptr ? Outcome{}
                                                            : Outcome{Outcome::Kind::refused};
}

Outcome try_offered_svm(ProbeContext& b, cl_svm_mem_flags flags,
                        std::size_t size = ProbeContext::buffer_size, cl_uint alignment = 0) {
  require_svm(b, coarse_grain);
  return try_svm(b, flags, size, alignment);
}

std::byte* svm_bytes(ProbeContext& b) {
  require_svm(b, coarse_grain);
  void* pointer = nullptr;
  b.prepare([&] {
    pointer = allocate_svm(b, CL_MEM_READ_WRITE, ProbeContext::buffer_size, 0);
    return pointer != nullptr ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
  });
  return static_cast<std::byte*>(pointer);
}

cl_int copy_svm(ProbeContext& b, void* to, const void* from) {
  return b.cl.clEnqueueSVMMemcpy(b.queue(), CL_FALSE, to, from, 64, 0, nullptr, b.event());
}

/// Unlike a buffer, an allocation takes its memory at once.
Outcome svm_past_limit(ProbeContext& b) {
  const std::uint64_t size = b.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1;
  require(b.settings.fill_memory);
  return try_offered_svm(b, CL_MEM_READ_WRITE, size);
}

}  // namespace

std::vector<Probe> svm_probes() {
  return {
      {Rule::svm_unsupported,
       [](ProbeContext& b) {
         require_svm(b, 0, coarse_grain);
         return try_svm(b, CL_MEM_READ_WRITE);
       }},
      {Rule::svm_zero_size,
       [](ProbeContext& b) { return try_offered_svm(b, CL_MEM_READ_WRITE, 0); }},
      {Rule::svm_over_max_alloc, svm_past_limit},
      {Rule::svm_bad_flags,
       [](ProbeContext& b) { return try_offered_svm(b, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY); }},
      {Rule::svm_fine_grain_unsupported,
       [](ProbeContext& b) {
         require_svm(b, coarse_grain, fine_grain);
         return try_svm(b, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER);
       }},
      {Rule::svm_atomics_unsupported,
       [](ProbeContext& b) {
         require_svm(b, fine_grain, CL_DEVICE_SVM_ATOMICS);
         return try_svm(b, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);
       }},
      {Rule::svm_atomics_without_fine_grain,
       [](ProbeContext& b) { return try_offered_svm(b, CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS); }},
      {Rule::svm_odd_alignment,
       [](ProbeContext& b) {
         return try_offered_svm(b, CL_MEM_READ_WRITE, ProbeContext::buffer_size, 24);
       }},
      {Rule::svm_command_unsupported,
       [](ProbeContext& b) {
         require_svm(b, 0, coarse_grain);
         return copy_svm(b, b.host(), b.host() + 4096);
       }},
      {Rule::svm_copy_null_pointer,
       [](ProbeContext& b) { return copy_svm(b, nullptr, svm_bytes(b)); }},
      {Rule::svm_copy_overlap,
       [](ProbeContext& b) {
         std::byte* bytes = svm_bytes(b);
         return copy_svm(b, bytes + 32, bytes);
       }},
      {Rule::svm_fill_misaligned,
       [](ProbeContext& b) {
         return b.cl.clEnqueueSVMMemFill(b.queue(), svm_bytes(b) + 2, b.host(), 4, 64, 0, nullptr,
                                         b.event());
       }},
      {Rule::svm_map_zero_size,
       [](ProbeContext& b) {
         return b.cl.clEnqueueSVMMap(b.queue(), CL_FALSE, CL_MAP_READ, svm_bytes(b), 0, 0, nullptr,
                                     b.event());
       }},
      {Rule::svm_free_no_pointers,
       [](ProbeContext& b) {
         require_svm(b, coarse_grain);
         return b.cl.clEnqueueSVMFree(b.queue(), 0, nullptr, nullptr, nullptr, 0, nullptr,
                                      b.event());
       }},
      {Rule::svm_migrate_plain,
       [](ProbeContext& b) {
         require(b.version() >= 210);
         const void* pointer = svm_bytes(b);
         return b.cl.clEnqueueSVMMigrateMem(b.queue(), 1, &pointer, nullptr, 0, 0, nullptr,
                                            b.event());
       }},
  };
}

}  // namespace clpersona::recorder
