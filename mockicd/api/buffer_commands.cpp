#include "mockicd/api/common/transfers.hpp"

namespace clpersona::mockicd {
namespace {

MemoryBox buffer_range(Submission& command, cl_mem handle, std::size_t offset, std::size_t size,
                       Rule out_of_range) {
  Memory& buffer = command.use_buffer(handle);
  if (saturating_add(offset, size) > buffer.size) {
    apply_rule(out_of_range, command.device, "{} bytes at {} end behind the buffer's {}", size,
               offset, buffer.size);
  }
  return {buffer, {offset}};
}

void check_not_empty(const Submission& command, std::size_t size, Rule rule) {
  if (size == 0) apply_rule(rule, command.device, "the size is 0");
}

Extent rect_extent(const Submission& command, const std::size_t* region) {
  require_version(command.device, 110);
  if (region == nullptr) reject(CL_INVALID_VALUE, "the region is NULL");
  const Extent extent{region[0], region[1], region[2]};
  if (extent.empty())
    apply_rule(Rule::rect_zero_region, command.device, "a side of the region is 0");
  return extent;
}

Layout rect_layout(Submission& command, const std::size_t* origin, const Extent& extent,
                   std::size_t row_pitch, std::size_t slice_pitch) {
  if (origin == nullptr) reject(CL_INVALID_VALUE, "an origin is NULL");
  const Layout layout = Layout::of(extent, row_pitch, slice_pitch);
  const std::size_t rows_size = saturating_multiply(extent.rows, layout.row_pitch);
  if (layout.row_pitch < extent.bytes) {
    command.skip_work_if_tolerated(Rule::rect_short_row_pitch,
                                   "a row pitch of {} is under the width of {}", row_pitch,
                                   extent.bytes);
  } else if (layout.slice_pitch < rows_size) {
    command.skip_work_if_tolerated(Rule::rect_short_slice_pitch,
                                   "a slice pitch of {} is under the rows' {} bytes", slice_pitch,
                                   rows_size);
  } else if (layout.row_pitch != 0 && layout.slice_pitch % layout.row_pitch != 0) {
    apply_rule(Rule::rect_uneven_slice_pitch, command.device,
               "a slice pitch of {} is no multiple of the row pitch of {}", slice_pitch,
               layout.row_pitch);
  }
  return layout.moved(origin[0], origin[1], origin[2]);
}

MemoryBox buffer_rect(Submission& command, cl_mem handle, const std::size_t* origin,
                      const Extent& extent, std::size_t row_pitch, std::size_t slice_pitch) {
  Memory& buffer = command.use_buffer(handle);
  const Layout layout = rect_layout(command, origin, extent, row_pitch, slice_pitch);
  if (layout.end(extent) > buffer.size) {
    apply_rule(Rule::rect_out_of_range, command.device,
               "the rectangle ends at {}, behind the buffer's {} bytes", layout.end(extent),
               buffer.size);
  }
  return {buffer, layout};
}

}  // namespace

CL_ENTRY cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking,
                                    size_t offset, size_t size, void* ptr, cl_uint num_events,
                                    const cl_event* wait_list, cl_event* event) {
  return CL_CALL(command_queue, buffer, blocking, offset, size, ptr, num_events, wait_list,
                 event)([&] {
    Submission command(command_queue, num_events, wait_list, event);
    const MemoryBox from = buffer_range(command, buffer, offset, size, Rule::read_out_of_range);
    check_not_empty(command, size, Rule::read_zero_size);
    return submit_read(command, CL_COMMAND_READ_BUFFER, blocking, from, {size}, ptr, {});
  });
}

CL_ENTRY cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer,
                                     cl_bool blocking, size_t offset, size_t size, const void* ptr,
                                     cl_uint num_events, const cl_event* wait_list,
                                     cl_event* event) {
  return CL_CALL(command_queue, buffer, blocking, offset, size, ptr, num_events, wait_list,
                 event)([&] {
    Submission command(command_queue, num_events, wait_list, event);
    const MemoryBox to = buffer_range(command, buffer, offset, size, Rule::write_out_of_range);
    check_not_empty(command, size, Rule::write_zero_size);
    return submit_write(command, CL_COMMAND_WRITE_BUFFER, blocking, to, {size}, ptr, {});
  });
}

CL_ENTRY cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer,
                                    cl_mem dst_buffer, size_t src_offset, size_t dst_offset,
                                    size_t size, cl_uint num_events, const cl_event* wait_list,
                                    cl_event* event) {
  return CL_CALL(command_queue, src_buffer, dst_buffer, src_offset, dst_offset, size, num_events,
                 wait_list, event)([&] {
    Submission command(command_queue, num_events, wait_list, event);
    const MemoryBox from =
        buffer_range(command, src_buffer, src_offset, size, Rule::copy_out_of_range);
    const MemoryBox to =
        buffer_range(command, dst_buffer, dst_offset, size, Rule::copy_out_of_range);
    check_not_empty(command, size, Rule::copy_zero_size);
    return submit_copy(command, CL_COMMAND_COPY_BUFFER, from, to, {size}, Rule::copy_overlap);
  });
}

CL_ENTRY cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer,
                                    const void* pattern, size_t pattern_size, size_t offset,
                                    size_t size, cl_uint num_events, const cl_event* wait_list,
                                    cl_event* event) {
  return CL_CALL(command_queue, buffer, pattern, pattern_size, offset, size, num_events, wait_list,
                 event)([&] {
    Submission command(command_queue, num_events, wait_list, event);
    require_version(command.device, 120);
    const MemoryBox to = buffer_range(command, buffer, offset, size, Rule::fill_out_of_range);
    const std::string bytes = fill_pattern(command, pattern, pattern_size, size);
    if (offset % bytes.size() != 0) {
      apply_rule(Rule::fill_misaligned_offset, command.device,
                 "the offset {} is no multiple of the pattern's {} bytes", offset, pattern_size);
    }
    check_not_empty(command, size, Rule::fill_zero_size);
    apply_rule(Rule::fill_plain, command.device, "a fill is asked for");
    return command.submit(CL_COMMAND_FILL_BUFFER, CL_FALSE,
                          [=] { to.memory.fill(to.layout, {size}, bytes); });
  });
}

CL_ENTRY void* clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking,
                                  cl_map_flags map_flags, size_t offset, size_t size,
                                  cl_uint num_events, const cl_event* wait_list, cl_event* event,
                                  cl_int* errcode_ret) {
  return CL_CALL(command_queue, buffer, blocking, map_flags, offset, size, num_events, wait_list,
                 event)
      .with_result(errcode_ret, [&](void*& pointer) {
        Submission command(command_queue, num_events, wait_list, event);
        const MemoryBox place = buffer_range(command, buffer, offset, size, Rule::map_out_of_range);
        check_not_empty(command, size, Rule::map_zero_size);
        return submit_map(command, CL_COMMAND_MAP_BUFFER, blocking, map_flags, place, {size},
                          pointer);
      });
}

CL_ENTRY cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                        cl_bool blocking, const size_t* buffer_origin,
                                        const size_t* host_origin, const size_t* region,
                                        size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                        size_t host_row_pitch, size_t host_slice_pitch, void* ptr,
                                        cl_uint num_events, const cl_event* wait_list,
                                        cl_event* event) {
  return CL_CALL(command_queue, buffer, blocking, buffer_origin, host_origin, region,
                 buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr,
                 num_events, wait_list, event)([&] {
    Submission command(command_queue, num_events, wait_list, event);
    const Extent extent = rect_extent(command, region);
    const MemoryBox from =
        buffer_rect(command, buffer, buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch);
    return submit_read(command, CL_COMMAND_READ_BUFFER_RECT, blocking, from, extent, ptr,
                       rect_layout(command, host_origin, extent, host_row_pitch, host_slice_pitch));
  });
}

CL_ENTRY cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                         cl_bool blocking, const size_t* buffer_origin,
                                         const size_t* host_origin, const size_t* region,
                                         size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                         size_t host_row_pitch, size_t host_slice_pitch,
                                         const void* ptr, cl_uint num_events,
                                         const cl_event* wait_list, cl_event* event) {
  return CL_CALL(command_queue, buffer, blocking, buffer_origin, host_origin, region,
                 buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr,
                 num_events, wait_list, event)([&] {
    Submission command(command_queue, num_events, wait_list, event);
    const Extent extent = rect_extent(command, region);
    const MemoryBox to =
        buffer_rect(command, buffer, buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch);
    return submit_write(
        command, CL_COMMAND_WRITE_BUFFER_RECT, blocking, to, extent, ptr,
        rect_layout(command, host_origin, extent, host_row_pitch, host_slice_pitch));
  });
}

CL_ENTRY cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer,
                                        cl_mem dst_buffer, const size_t* src_origin,
                                        const size_t* dst_origin, const size_t* region,
                                        size_t src_row_pitch, size_t src_slice_pitch,
                                        size_t dst_row_pitch, size_t dst_slice_pitch,
                                        cl_uint num_events, const cl_event* wait_list,
                                        cl_event* event) {
  return CL_CALL(command_queue, src_buffer, dst_buffer, src_origin, dst_origin, region,
                 src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch, num_events,
                 wait_list, event)([&] {
    Submission command(command_queue, num_events, wait_list, event);
    const Extent extent = rect_extent(command, region);
    const MemoryBox from =
        buffer_rect(command, src_buffer, src_origin, extent, src_row_pitch, src_slice_pitch);
    const MemoryBox to =
        buffer_rect(command, dst_buffer, dst_origin, extent, dst_row_pitch, dst_slice_pitch);
    if (src_buffer == dst_buffer && from.layout.row_pitch != to.layout.row_pitch &&
        from.layout.slice_pitch != to.layout.slice_pitch) {
      apply_rule(Rule::rect_copy_mixed_pitches, command.device,
                 "a copy within one buffer has two row pitches and two slice pitches");
    }
    return submit_copy(command, CL_COMMAND_COPY_BUFFER_RECT, from, to, extent,
                       Rule::rect_copy_overlap);
  });
}

}  // namespace clpersona::mockicd
