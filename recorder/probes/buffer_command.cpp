// Commands on buffers. An overrun is of a few bytes, in case the driver carries it out.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

/// 64 bytes from here end 4 bytes behind ProbeContext::buffer().
constexpr std::size_t near_end = ProbeContext::buffer_size - 60;

cl_int read_bytes(ProbeContext& b, cl_mem buffer, std::size_t offset, std::size_t size,
                  void* host) {
  return b.cl.clEnqueueReadBuffer(b.queue(), buffer, CL_FALSE, offset, size, host, 0, nullptr,
                                  b.event());
}

cl_int write_bytes(ProbeContext& b, cl_mem buffer, std::size_t offset, std::size_t size,
                   void* host) {
  return b.cl.clEnqueueWriteBuffer(b.queue(), buffer, CL_FALSE, offset, size, host, 0, nullptr,
                                   b.event());
}

cl_int copy_bytes(ProbeContext& b, cl_mem from, cl_mem to, std::size_t to_offset,
                  std::size_t size) {
  return b.cl.clEnqueueCopyBuffer(b.queue(), from, to, 0, to_offset, size, 0, nullptr, b.event());
}

cl_int fill_bytes(ProbeContext& b, const void* pattern, std::size_t pattern_size,
                  std::size_t offset, std::size_t size) {
  require(b.version() >= 120);
  return b.cl.clEnqueueFillBuffer(b.queue(), b.buffer(), pattern, pattern_size, offset, size, 0,
                                  nullptr, b.event());
}

cl_int read_rectangle(ProbeContext& b, const Triple& origin, const Triple& region,
                      std::size_t row_pitch, std::size_t slice_pitch) {
  require(b.version() >= 110);
  return b.cl.clEnqueueReadBufferRect(b.queue(), b.buffer(), CL_FALSE, origin, origin_zero, region,
                                      row_pitch, slice_pitch, 0, 0, b.host(), 0, nullptr,
                                      b.event());
}

/// Within one buffer, from rows of 32 bytes in slices of 128.
cl_int copy_rectangle(ProbeContext& b, const Triple& to, std::size_t row_pitch,
                      std::size_t slice_pitch) {
  require(b.version() >= 110);
  cl_mem buffer = b.buffer();
  return b.cl.clEnqueueCopyBufferRect(b.queue(), buffer, buffer, origin_zero, to, Triple(16, 2, 2),
                                      32, 128, row_pitch, slice_pitch, 0, nullptr, b.event());
}

cl_int map_bytes(ProbeContext& b, cl_mem buffer, cl_map_flags flags, std::size_t offset,
                 std::size_t size) {
  // What stays mapped ends with the worker.
  b.cl.clEnqueueMapBuffer(b.queue(), buffer, CL_FALSE, flags, offset, size, 0, nullptr, b.event(),
                          &b.code);
  if (b.code == CL_SUCCESS) b.spoil();
  return b.code;
}

cl_int migrate_buffers(ProbeContext& b, cl_uint count, cl_mem_migration_flags flags) {
  require(b.version() >= 120);
  cl_mem buffer = b.buffer();
  return b.cl.clEnqueueMigrateMemObjects(b.queue(), count, &buffer, flags, 0, nullptr, b.event());
}

}  // namespace

std::vector<Probe> buffer_command_probes() {
  return {
      {Rule::read_out_of_range,
       [](ProbeContext& b) { return read_bytes(b, b.buffer(), near_end, 64, b.host()); }},
      {Rule::read_zero_size,
       [](ProbeContext& b) { return read_bytes(b, b.buffer(), 0, 0, b.host()); }},
      {Rule::read_null_pointer,
       [](ProbeContext& b) { return read_bytes(b, b.buffer(), 0, 64, nullptr); }},
      {Rule::read_forbidden_to_host,
       [](ProbeContext& b) {
         return read_bytes(b, b.buffer(CL_MEM_HOST_WRITE_ONLY), 0, 64, b.host());
       }},
      {Rule::write_out_of_range,
       [](ProbeContext& b) { return write_bytes(b, b.buffer(), near_end, 64, b.host()); }},
      {Rule::write_zero_size,
       [](ProbeContext& b) { return write_bytes(b, b.buffer(), 0, 0, b.host()); }},
      {Rule::write_null_pointer,
       [](ProbeContext& b) { return write_bytes(b, b.buffer(), 0, 64, nullptr); }},
      {Rule::write_forbidden_to_host,
       [](ProbeContext& b) {
         return write_bytes(b, b.buffer(CL_MEM_HOST_READ_ONLY), 0, 64, b.host());
       }},

      {Rule::copy_out_of_range,
       [](ProbeContext& b) { return copy_bytes(b, b.buffer(), b.buffer(), near_end, 64); }},
      {Rule::copy_zero_size,
       [](ProbeContext& b) { return copy_bytes(b, b.buffer(), b.buffer(), 0, 0); }},
      {Rule::copy_overlap,
       [](ProbeContext& b) {
         cl_mem buffer = b.buffer();
         return copy_bytes(b, buffer, buffer, 32, 64);
       }},
      {Rule::copy_overlap_sub_buffers,
       [](ProbeContext& b) {
         cl_mem parent = b.buffer();
         return copy_bytes(b, sub_buffer(b, parent, 0, 128), sub_buffer(b, parent, 0, 256), 32, 64);
       }},

      {Rule::fill_plain,
       [](ProbeContext& b) { return fill_bytes(b, b.host(), 4, 0, ProbeContext::buffer_size); }},
      {Rule::fill_out_of_range,
       [](ProbeContext& b) { return fill_bytes(b, b.host(), 4, near_end, 64); }},
      {Rule::fill_zero_size, [](ProbeContext& b) { return fill_bytes(b, b.host(), 4, 0, 0); }},
      {Rule::fill_null_pattern, [](ProbeContext& b) { return fill_bytes(b, nullptr, 4, 0, 64); }},
      {Rule::fill_empty_pattern, [](ProbeContext& b) { return fill_bytes(b, b.host(), 0, 0, 64); }},
      {Rule::fill_odd_pattern, [](ProbeContext& b) { return fill_bytes(b, b.host(), 3, 0, 48); }},
      {Rule::fill_long_pattern,
       [](ProbeContext& b) { return fill_bytes(b, b.host(), 256, 0, 512); }},
      {Rule::fill_misaligned_offset,
       [](ProbeContext& b) { return fill_bytes(b, b.host(), 4, 2, 64); }},
      {Rule::fill_misaligned_size,
       [](ProbeContext& b) { return fill_bytes(b, b.host(), 4, 0, 62); }},

      {Rule::rect_out_of_range,
       [](ProbeContext& b) {
         return read_rectangle(b, {near_end, 0, 0}, {32, 2, 1}, 32, 64);
       }},
      {Rule::rect_zero_region,
       [](ProbeContext& b) {
         return read_rectangle(b, origin_zero, {16, 0, 1}, 32, 64);
       }},
      {Rule::rect_short_row_pitch,
       [](ProbeContext& b) {
         return read_rectangle(b, origin_zero, {16, 2, 2}, 8, 64);
       }},
      {Rule::rect_short_slice_pitch,
       [](ProbeContext& b) {
         return read_rectangle(b, origin_zero, {16, 4, 2}, 32, 64);
       }},
      {Rule::rect_uneven_slice_pitch,
       [](ProbeContext& b) {
         return read_rectangle(b, origin_zero, {16, 2, 2}, 32, 80);
       }},
      {Rule::rect_copy_overlap,
       [](ProbeContext& b) {
         return copy_rectangle(b, {8, 0, 0}, 32, 128);
       }},
      {Rule::rect_copy_mixed_pitches,
       [](ProbeContext& b) {
         return copy_rectangle(b, {0, 0, 4}, 64, 256);
       }},

      {Rule::map_out_of_range,
       [](ProbeContext& b) { return map_bytes(b, b.buffer(), CL_MAP_READ, near_end, 64); }},
      {Rule::map_zero_size,
       [](ProbeContext& b) { return map_bytes(b, b.buffer(), CL_MAP_READ, 0, 0); }},
      {Rule::map_unknown_flag,
       [](ProbeContext& b) {
         return map_bytes(b, b.buffer(), CL_MAP_READ | undefined_flag, 0, 64);
       }},
      {Rule::map_invalidate_with_read,
       [](ProbeContext& b) {
         require(b.version() >= 120);
         return map_bytes(b, b.buffer(), CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 64);
       }},
      {Rule::map_forbidden_to_host,
       [](ProbeContext& b) {
         return map_bytes(b, b.buffer(CL_MEM_HOST_NO_ACCESS), CL_MAP_READ, 0, 64);
       }},
      {Rule::map_overlapping_writes,
       [](ProbeContext& b) {
         cl_mem buffer = b.buffer();
         b.prepare([&] { return map_bytes(b, buffer, CL_MAP_WRITE, 0, 64); });
         b.prepare([&] { return b.cl.clFinish(b.queue()); });
         return map_bytes(b, buffer, CL_MAP_WRITE, 32, 64);
       }},
      {Rule::unmap_unknown_pointer,
       [](ProbeContext& b) {
         return b.cl.clEnqueueUnmapMemObject(b.queue(), b.buffer(), b.host(), 0, nullptr,
                                             b.event());
       }},

      {Rule::migrate_plain, [](ProbeContext& b) { return migrate_buffers(b, 1, 0); }},
      {Rule::migrate_no_objects, [](ProbeContext& b) { return migrate_buffers(b, 0, 0); }},
      {Rule::migrate_unknown_flag,
       [](ProbeContext& b) { return migrate_buffers(b, 1, undefined_flag); }},
      {Rule::mem_of_other_context,
       [](ProbeContext& b) {
         cl_mem foreign = b.prepared([&] {
           return b.cl.clCreateBuffer(b.new_context(), CL_MEM_READ_WRITE, 64, nullptr, &b.code);
         });
         return read_bytes(b, foreign, 0, 64, b.host());
       }},
  };
}

}  // namespace clpersona::recorder
