// The limits on the size of buffers. See created_and_used() for what keeps them modest.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

std::uint64_t max_in_one(const ProbeContext& probe) {
  return probe.device_value(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}
std::uint64_t max_in_all(const ProbeContext& probe) {
  return probe.device_value(CL_DEVICE_GLOBAL_MEM_SIZE);
}

Outcome used_buffer(ProbeContext& probe, std::uint64_t size) {
  require(size != 0 && size <= SIZE_MAX);
  cl_mem buffer =
      probe.cl.clCreateBuffer(probe.context(), CL_MEM_READ_WRITE, size, nullptr, &probe.errcode);
  return created_and_used(probe, buffer, size, write_first_word);
}

Outcome exhaust_memory(ProbeContext& probe) {
  constexpr std::uint64_t max_buffers = 256;
  const std::uint64_t size = std::min(max_in_one(probe), max_in_all(probe) / 8);
  require(probe.settings.fill_memory && size != 0 && max_in_all(probe) / size < max_buffers);
  probe.request_new_worker();
  Outcome outcome;
  for (std::uint64_t total = 0; total <= max_in_all(probe) && outcome == Outcome{}; total += size) {
    outcome = used_buffer(probe, size);
  }
  return outcome;
}

}  // namespace

std::vector<Probe> memory_probes() {
  return {
      {Rule::buffer_at_max_alloc,
       [](ProbeContext& probe) {
         require(max_in_one(probe) <= max_in_all(probe));
         return used_buffer(probe, max_in_one(probe));
       }},
      {Rule::buffer_over_max_alloc,
       [](ProbeContext& probe) {
         require(max_in_one(probe) < max_in_all(probe));
         return used_buffer(probe, max_in_one(probe) + 1);
       }},
      {Rule::buffer_over_global_memory,
       [](ProbeContext& probe) { return used_buffer(probe, max_in_all(probe) + 1); }},
      {Rule::memory_exhausted, exhaust_memory},
  };
}

}  // namespace clpersona::recorder
