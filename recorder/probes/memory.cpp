// The limits on the size of buffers. See created_and_used() for what keeps them modest.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

std::uint64_t max_in_one(const ProbeContext& b) { return b.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE); }
std::uint64_t max_in_all(const ProbeContext& b) { return b.number(CL_DEVICE_GLOBAL_MEM_SIZE); }

Outcome used_buffer(ProbeContext& b, std::uint64_t size) {
  require(size != 0 && size <= SIZE_MAX);
  cl_mem buffer = b.cl.clCreateBuffer(b.context(), CL_MEM_READ_WRITE, size, nullptr, &b.code);
  return created_and_used(b, buffer, size, write_first_word);
}

Outcome exhaust_memory(ProbeContext& b) {
  constexpr std::uint64_t max_buffers = 256;
  const std::uint64_t size = std::min(max_in_one(b), max_in_all(b) / 8);
  require(b.settings.fill_memory && size != 0 && max_in_all(b) / size < max_buffers);
  b.spoil();
  Outcome outcome;
  for (std::uint64_t total = 0; total <= max_in_all(b) && outcome == Outcome{}; total += size) {
    outcome = used_buffer(b, size);
  }
  return outcome;
}

}  // namespace

std::vector<Probe> memory_probes() {
  return {
      {Rule::buffer_at_max_alloc,
       [](ProbeContext& b) {
         require(max_in_one(b) <= max_in_all(b));
         return used_buffer(b, max_in_one(b));
       }},
      {Rule::buffer_over_max_alloc,
       [](ProbeContext& b) {
         require(max_in_one(b) < max_in_all(b));
         return used_buffer(b, max_in_one(b) + 1);
       }},
      {Rule::buffer_over_global_memory,
       [](ProbeContext& b) { return used_buffer(b, max_in_all(b) + 1); }},
      {Rule::memory_exhausted, exhaust_memory},
  };
}

}  // namespace clpersona::recorder
