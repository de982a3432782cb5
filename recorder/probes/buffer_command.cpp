// Commands on buffers. Overruns are only a few bytes long, in case the driver performs them.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

/// 64 bytes at this offset exceed the size of ProbeContext::buffer() by 4.
constexpr std::size_t near_end = ProbeContext::buffer_size - 60;

cl_int read_bytes(ProbeContext& probe, cl_mem buffer, std::size_t offset, std::size_t size,
                  void* host) {
  return probe.cl.clEnqueueReadBuffer(probe.queue(), buffer, CL_FALSE, offset, size, host, 0,
                                      nullptr, probe.next_event());
}

cl_int write_bytes(ProbeContext& probe, cl_mem buffer, std::size_t offset, std::size_t size,
                   void* host) {
  return probe.cl.clEnqueueWriteBuffer(probe.queue(), buffer, CL_FALSE, offset, size, host, 0,
                                       nullptr, probe.next_event());
}

cl_int copy_bytes(ProbeContext& probe, cl_mem from, cl_mem to, std::size_t to_offset,
                  std::size_t size) {
  return probe.cl.clEnqueueCopyBuffer(probe.queue(), from, to, 0, to_offset, size, 0, nullptr,
                                      probe.next_event());
}

cl_int fill_bytes(ProbeContext& probe, const void* pattern, std::size_t pattern_size,
                  std::size_t offset, std::size_t size) {
  require(probe.version() >= 120);
  return probe.cl.clEnqueueFillBuffer(probe.queue(), probe.buffer(), pattern, pattern_size, offset,
                                      size, 0, nullptr, probe.next_event());
}

cl_int read_rectangle(ProbeContext& probe, const Size3& origin, const Size3& region,
                      std::size_t row_pitch, std::size_t slice_pitch) {
  require(probe.version() >= 110);
  return probe.cl.clEnqueueReadBufferRect(probe.queue(), probe.buffer(), CL_FALSE, origin,
                                          origin_zero, region, row_pitch, slice_pitch, 0, 0,
                                          probe.host_memory(), 0, nullptr, probe.next_event());
}

/// Copies within one buffer. The source has a row pitch of 32 and a slice pitch of 128.
cl_int copy_rectangle(ProbeContext& probe, const Size3& to, std::size_t row_pitch,
                      std::size_t slice_pitch) {
  require(probe.version() >= 110);
  cl_mem buffer = probe.buffer();
  return probe.cl.clEnqueueCopyBufferRect(probe.queue(), buffer, buffer, origin_zero, to,
                                          Size3(16, 2, 2), 32, 128, row_pitch, slice_pitch, 0,
                                          nullptr, probe.next_event());
}

cl_int map_bytes(ProbeContext& probe, cl_mem buffer, cl_map_flags flags, std::size_t offset,
                 std::size_t size) {
  // The region is never unmapped, so a successful map ends this worker.
  probe.cl.clEnqueueMapBuffer(probe.queue(), buffer, CL_FALSE, flags, offset, size, 0, nullptr,
                              probe.next_event(), &probe.errcode);
  if (probe.errcode == CL_SUCCESS) probe.request_new_worker();
  return probe.errcode;
}

cl_int migrate_buffers(ProbeContext& probe, cl_uint count, cl_mem_migration_flags flags) {
  require(probe.version() >= 120);
  cl_mem buffer = probe.buffer();
  return probe.cl.clEnqueueMigrateMemObjects(probe.queue(), count, &buffer, flags, 0, nullptr,
                                             probe.next_event());
}

}  // namespace

std::vector<Probe> buffer_command_probes() {
  return {
      {Rule::read_out_of_range,
       [](ProbeContext& probe) {
         return read_bytes(probe, probe.buffer(), near_end, 64, probe.host_memory());
       }},
      {Rule::read_zero_size,
       [](ProbeContext& probe) {
         return read_bytes(probe, probe.buffer(), 0, 0, probe.host_memory());
       }},
      {Rule::read_null_pointer,
       [](ProbeContext& probe) { return read_bytes(probe, probe.buffer(), 0, 64, nullptr); }},
      {Rule::read_forbidden_to_host,
       [](ProbeContext& probe) {
         return read_bytes(probe, probe.buffer(CL_MEM_HOST_WRITE_ONLY), 0, 64, probe.host_memory());
       }},
      {Rule::write_out_of_range,
       [](ProbeContext& probe) {
         return write_bytes(probe, probe.buffer(), near_end, 64, probe.host_memory());
       }},
      {Rule::write_zero_size,
       [](ProbeContext& probe) {
         return write_bytes(probe, probe.buffer(), 0, 0, probe.host_memory());
       }},
      {Rule::write_null_pointer,
       [](ProbeContext& probe) { return write_bytes(probe, probe.buffer(), 0, 64, nullptr); }},
      {Rule::write_forbidden_to_host,
       [](ProbeContext& probe) {
         return write_bytes(probe, probe.buffer(CL_MEM_HOST_READ_ONLY), 0, 64, probe.host_memory());
       }},

      {Rule::copy_out_of_range,
       [](ProbeContext& probe) {
         return copy_bytes(probe, probe.buffer(), probe.buffer(), near_end, 64);
       }},
      {Rule::copy_zero_size,
       [](ProbeContext& probe) { return copy_bytes(probe, probe.buffer(), probe.buffer(), 0, 0); }},
      {Rule::copy_overlap,
       [](ProbeContext& probe) {
         cl_mem buffer = probe.buffer();
         return copy_bytes(probe, buffer, buffer, 32, 64);
       }},
      {Rule::copy_overlap_sub_buffers,
       [](ProbeContext& probe) {
         cl_mem parent = probe.buffer();
         return copy_bytes(probe, sub_buffer(probe, parent, 0, 128),
                           sub_buffer(probe, parent, 0, 256), 32, 64);
       }},

      {Rule::fill_plain,
       [](ProbeContext& probe) {
         return fill_bytes(probe, probe.host_memory(), 4, 0, ProbeContext::buffer_size);
       }},
      {Rule::fill_out_of_range,
       [](ProbeContext& probe) { return fill_bytes(probe, probe.host_memory(), 4, near_end, 64); }},
      {Rule::fill_zero_size,
       [](ProbeContext& probe) { return fill_bytes(probe, probe.host_memory(), 4, 0, 0); }},
      {Rule::fill_null_pattern,
       [](ProbeContext& probe) { return fill_bytes(probe, nullptr, 4, 0, 64); }},
      {Rule::fill_empty_pattern,
       [](ProbeContext& probe) { return fill_bytes(probe, probe.host_memory(), 0, 0, 64); }},
      {Rule::fill_odd_pattern,
       [](ProbeContext& probe) { return fill_bytes(probe, probe.host_memory(), 3, 0, 48); }},
      {Rule::fill_long_pattern,
       [](ProbeContext& probe) { return fill_bytes(probe, probe.host_memory(), 256, 0, 512); }},
      {Rule::fill_misaligned_offset,
       [](ProbeContext& probe) { return fill_bytes(probe, probe.host_memory(), 4, 2, 64); }},
      {Rule::fill_misaligned_size,
       [](ProbeContext& probe) { return fill_bytes(probe, probe.host_memory(), 4, 0, 62); }},

      {Rule::rect_out_of_range,
       [](ProbeContext& probe) {
         return read_rectangle(probe, {near_end, 0, 0}, {32, 2, 1}, 32, 64);
       }},
      {Rule::rect_zero_region,
       [](ProbeContext& probe) {
         return read_rectangle(probe, origin_zero, {16, 0, 1}, 32, 64);
       }},
      {Rule::rect_short_row_pitch,
       [](ProbeContext& probe) {
         return read_rectangle(probe, origin_zero, {16, 2, 2}, 8, 64);
       }},
      {Rule::rect_short_slice_pitch,
       [](ProbeContext& probe) {
         return read_rectangle(probe, origin_zero, {16, 4, 2}, 32, 64);
       }},
      {Rule::rect_uneven_slice_pitch,
       [](ProbeContext& probe) {
         return read_rectangle(probe, origin_zero, {16, 2, 2}, 32, 80);
       }},
      {Rule::rect_copy_overlap,
       [](ProbeContext& probe) {
         return copy_rectangle(probe, {8, 0, 0}, 32, 128);
       }},
      {Rule::rect_copy_mixed_pitches,
       [](ProbeContext& probe) {
         return copy_rectangle(probe, {0, 0, 4}, 64, 256);
       }},

      {Rule::map_out_of_range,
       [](ProbeContext& probe) {
         return map_bytes(probe, probe.buffer(), CL_MAP_READ, near_end, 64);
       }},
      {Rule::map_zero_size,
       [](ProbeContext& probe) { return map_bytes(probe, probe.buffer(), CL_MAP_READ, 0, 0); }},
      {Rule::map_unknown_flag,
       [](ProbeContext& probe) {
         return map_bytes(probe, probe.buffer(), CL_MAP_READ | undefined_flag, 0, 64);
       }},
      {Rule::map_invalidate_with_read,
       [](ProbeContext& probe) {
         require(probe.version() >= 120);
         return map_bytes(probe, probe.buffer(), CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0,
                          64);
       }},
      {Rule::map_forbidden_to_host,
       [](ProbeContext& probe) {
         return map_bytes(probe, probe.buffer(CL_MEM_HOST_NO_ACCESS), CL_MAP_READ, 0, 64);
       }},
      {Rule::map_overlapping_writes,
       [](ProbeContext& probe) {
         cl_mem buffer = probe.buffer();
         probe.set_up([&] { return map_bytes(probe, buffer, CL_MAP_WRITE, 0, 64); });
         probe.set_up([&] { return probe.cl.clFinish(probe.queue()); });
         return map_bytes(probe, buffer, CL_MAP_WRITE, 32, 64);
       }},
      {Rule::unmap_unknown_pointer,
       [](ProbeContext& probe) {
         return probe.cl.clEnqueueUnmapMemObject(probe.queue(), probe.buffer(), probe.host_memory(),
                                                 0, nullptr, probe.next_event());
       }},

      {Rule::migrate_plain, [](ProbeContext& probe) { return migrate_buffers(probe, 1, 0); }},
      {Rule::migrate_no_objects, [](ProbeContext& probe) { return migrate_buffers(probe, 0, 0); }},
      {Rule::migrate_unknown_flag,
       [](ProbeContext& probe) { return migrate_buffers(probe, 1, undefined_flag); }},
      {Rule::mem_of_other_context,
       [](ProbeContext& probe) {
         cl_mem foreign = probe.create([&] {
           return probe.cl.clCreateBuffer(probe.new_context(), CL_MEM_READ_WRITE, 64, nullptr,
                                          &probe.errcode);
         });
         return read_bytes(probe, foreign, 0, 64, probe.host_memory());
       }},
  };
}

}  // namespace clpersona::recorder
