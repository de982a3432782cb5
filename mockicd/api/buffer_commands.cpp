#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/early_writes.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/transfers.hpp"

namespace clpersona::mockicd {
namespace {

MemoryBox buffer_range(Submission& command, cl_mem handle, std::string_view offset_name,
                       std::size_t offset, std::size_t size, Rule out_of_range, Details side = {}) {
  Memory& buffer = command.use_buffer(handle, side);
  if (saturating_add(offset, size) > buffer.size) {
    const bool is_in_parent =
        saturating_add(offset, size) <= buffer.root().size - buffer.root_offset();
    apply_rule(out_of_range,
               command.with(side | details_if(offset >= buffer.size, Detail::past_end) |
                            details_if(is_in_parent, Detail::in_parent)),
               "{} ({}) + size ({}) exceeds the buffer's size ({})", offset_name, offset, size,
               buffer.size);
  }
  return {buffer, {offset}};
}

void check_not_empty(const Submission& command, std::size_t size, Rule rule) {
  if (size == 0) apply_rule(rule, command, "size is 0");
}

Extent rect_extent(const Submission& command, const std::size_t* region) {
  require_version(command, 110);
  if (region == nullptr) reject("null-region", CL_INVALID_VALUE, "region is NULL");
  const Extent extent{region[0], region[1], region[2]};
  if (extent.empty()) {
    const std::size_t axis = std::find(region, region + 3, 0) - region;
    apply_rule(Rule::rect_zero_region, command.with(persona::dimension_detail(axis)),
               "an element of region is 0");
  }
  return extent;
}

Details side_of(const RectArguments& rect) {
  return details_if(rect.prefix == "dst", Detail::destination) |
         details_if(rect.prefix == "host", Detail::host_side);
}

Layout rect_layout(Submission& command, const Extent& extent, const RectArguments& rect) {
  if (rect.origin == nullptr)
    reject("null-origin", CL_INVALID_VALUE, "{}_origin is NULL", rect.prefix);
  const Layout layout = Layout::of(extent, rect.row_pitch, rect.slice_pitch);
  const std::size_t rows_size = saturating_multiply(extent.rows, layout.row_pitch);
  if (layout.row_pitch < extent.bytes) {
    command.skip_work_if_tolerated(Rule::rect_short_row_pitch, side_of(rect),
                                   "{}_row_pitch ({}) is less than region[0] ({})", rect.prefix,
                                   rect.row_pitch, extent.bytes);
  } else if (layout.slice_pitch < rows_size) {
    command.skip_work_if_tolerated(
        Rule::rect_short_slice_pitch, side_of(rect),
        "{0}_slice_pitch ({1}) is less than region[1] * {0}_row_pitch ({2})", rect.prefix,
        rect.slice_pitch, rows_size);
  } else if (layout.row_pitch != 0 && layout.slice_pitch % layout.row_pitch != 0) {
    apply_rule(Rule::rect_uneven_slice_pitch, command.with(side_of(rect)),
               "{0}_slice_pitch ({1}) is not a multiple of {0}_row_pitch ({2})", rect.prefix,
               rect.slice_pitch, layout.row_pitch);
  }
  return layout.moved(rect.origin[0], rect.origin[1], rect.origin[2]);
}

MemoryBox buffer_rect(Submission& command, cl_mem handle, const Extent& extent,
                      const RectArguments& rect) {
  Memory& buffer = command.use_buffer(handle, side_of(rect));
  const Layout layout = rect_layout(command, extent, rect);
  if (layout.end(extent) > buffer.size) {
    apply_rule(Rule::rect_out_of_range, command.with(side_of(rect)),
               "the end of region at {}_origin ({} bytes) exceeds the buffer's size ({})",
               rect.prefix, layout.end(extent), buffer.size);
  }
  return {buffer, layout};
}

}  // namespace

cl_int submit_buffer_copy(Submission& command, cl_mem src_buffer, cl_mem dst_buffer,
                          std::size_t src_offset, std::size_t dst_offset, std::size_t size) {
  const MemoryBox from =
      buffer_range(command, src_buffer, "src_offset", src_offset, size, Rule::copy_out_of_range);
  const MemoryBox to = buffer_range(command, dst_buffer, "dst_offset", dst_offset, size,
                                    Rule::copy_out_of_range, Detail::destination);
  check_not_empty(command, size, Rule::copy_zero_size);
  const UnseenWrite unseen(command, &from.memory, src_offset, size);
  return submit_copy(command, CL_COMMAND_COPY_BUFFER, from, to, {size}, Rule::copy_overlap);
}

cl_int submit_rect_copy(Submission& command, cl_mem src_buffer, cl_mem dst_buffer,
                        const std::size_t* region, const RectArguments& src,
                        const RectArguments& dst) {
  const Extent extent = rect_extent(command, region);
  const MemoryBox from = buffer_rect(command, src_buffer, extent, src);
  const MemoryBox to = buffer_rect(command, dst_buffer, extent, dst);
  const bool rows_differ = from.layout.row_pitch != to.layout.row_pitch;
  const bool slices_differ = from.layout.slice_pitch != to.layout.slice_pitch;
  if (src_buffer == dst_buffer && rows_differ && slices_differ) {
    apply_rule(Rule::rect_copy_mixed_pitches, command,
               "src_buffer is dst_buffer, but both the row pitches and the slice pitches differ");
  } else if (src_buffer == dst_buffer && (rows_differ || slices_differ)) {
    apply_rule(
        Rule::rect_copy_other_pitch, command.with(details_if(slices_differ, Detail::slice_pitch)),
        "src_buffer is dst_buffer, but the {} pitches differ", slices_differ ? "slice" : "row");
  }
  return submit_copy(command, CL_COMMAND_COPY_BUFFER_RECT, from, to, extent,
                     Rule::rect_copy_overlap);
}

cl_int submit_buffer_fill(Submission& command, cl_mem buffer, const void* pattern,
                          std::size_t pattern_size, std::size_t offset, std::size_t size) {
  require_version(command, 120);
  const MemoryBox to =
      buffer_range(command, buffer, "offset", offset, size, Rule::fill_out_of_range);
  const std::string bytes = fill_pattern(command, pattern, pattern_size, size);
  if (pattern_size != 0 && offset % pattern_size != 0) {
    apply_rule(Rule::fill_misaligned_offset, command,
               "offset ({}) is not a multiple of pattern_size ({})", offset, pattern_size);
  }
  check_not_empty(command, size, Rule::fill_zero_size);
  command.valid_rule = Rule::fill_plain;
  return command.submit(CL_COMMAND_FILL_BUFFER, CL_FALSE,
                        [=] { to.memory.fill(to.layout, {size}, bytes); });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer,
                                                cl_bool blocking_read, size_t offset, size_t size,
                                                void* ptr, cl_uint num_events_in_wait_list,
                                                const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, buffer, blocking_read, offset, size, ptr, num_events_in_wait_list,
                 event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const MemoryBox from =
        buffer_range(command, buffer, "offset", offset, size, Rule::read_out_of_range);
    check_not_empty(command, size, Rule::read_zero_size);
    const UnseenWrite unseen(command, &from.memory, offset, size);
    return submit_read(command, CL_COMMAND_READ_BUFFER, blocking_read, from, {size}, ptr, {});
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer,
                                                 cl_bool blocking_write, size_t offset, size_t size,
                                                 const void* ptr, cl_uint num_events_in_wait_list,
                                                 const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, buffer, blocking_write, offset, size, ptr, num_events_in_wait_list,
                 event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const MemoryBox to =
        buffer_range(command, buffer, "offset", offset, size, Rule::write_out_of_range);
    check_not_empty(command, size, Rule::write_zero_size);
    std::unique_ptr<EarlyWrite> early =
        blocking_write != CL_FALSE ? early_write_of(command, to.memory, offset, size) : nullptr;
    const cl_int code =
        submit_write(command, CL_COMMAND_WRITE_BUFFER, blocking_write, to, {size}, ptr, {});
    if (early && code == CL_SUCCESS) command.queue.context->early_write = std::move(early);
    return code;
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer,
                                                cl_mem dst_buffer, size_t src_offset,
                                                size_t dst_offset, size_t size,
                                                cl_uint num_events_in_wait_list,
                                                const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, src_buffer, dst_buffer, src_offset, dst_offset, size,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_buffer_copy(command, src_buffer, dst_buffer, src_offset, dst_offset, size);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer,
                                                const void* pattern, size_t pattern_size,
                                                size_t offset, size_t size,
                                                cl_uint num_events_in_wait_list,
                                                const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, buffer, pattern, pattern_size, offset, size,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_buffer_fill(command, buffer, pattern, pattern_size, offset, size);
  });
}

CL_ENTRY void* CL_API_CALL clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer,
                                              cl_bool blocking_map, cl_map_flags map_flags,
                                              size_t offset, size_t size,
                                              cl_uint num_events_in_wait_list,
                                              const cl_event* event_wait_list, cl_event* event,
                                              cl_int* errcode_ret) {
  return CL_CALL(command_queue, buffer, blocking_map, map_flags, offset, size,
                 num_events_in_wait_list, event_wait_list, event)
      .with_result(errcode_ret, [&](DeferredErrorSlot& deferred, void*& pointer) {
        Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list,
                           event);
        const MemoryBox place =
            buffer_range(command, buffer, "offset", offset, size, Rule::map_out_of_range);
        check_not_empty(command, size, Rule::map_zero_size);
        return submit_map(command, CL_COMMAND_MAP_BUFFER, blocking_map, map_flags, place, {size},
                          pointer);
      });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueReadBufferRect(
    cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
    const size_t* buffer_origin, const size_t* host_origin, const size_t* region,
    size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
    size_t host_slice_pitch, void* ptr, cl_uint num_events_in_wait_list,
    const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, buffer, blocking_read, buffer_origin, host_origin, region,
                 buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const Extent extent = rect_extent(command, region);
    const MemoryBox from = buffer_rect(
        command, buffer, extent, {"buffer", buffer_origin, buffer_row_pitch, buffer_slice_pitch});
    return submit_read(
        command, CL_COMMAND_READ_BUFFER_RECT, blocking_read, from, extent, ptr,
        rect_layout(command, extent, {"host", host_origin, host_row_pitch, host_slice_pitch}));
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueWriteBufferRect(
    cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
    const size_t* buffer_origin, const size_t* host_origin, const size_t* region,
    size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
    size_t host_slice_pitch, const void* ptr, cl_uint num_events_in_wait_list,
    const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, buffer, blocking_write, buffer_origin, host_origin, region,
                 buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const Extent extent = rect_extent(command, region);
    const MemoryBox to = buffer_rect(
        command, buffer, extent, {"buffer", buffer_origin, buffer_row_pitch, buffer_slice_pitch});
    return submit_write(
        command, CL_COMMAND_WRITE_BUFFER_RECT, blocking_write, to, extent, ptr,
        rect_layout(command, extent, {"host", host_origin, host_row_pitch, host_slice_pitch}));
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueCopyBufferRect(
    cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer, const size_t* src_origin,
    const size_t* dst_origin, const size_t* region, size_t src_row_pitch, size_t src_slice_pitch,
    size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint num_events_in_wait_list,
    const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, src_buffer, dst_buffer, src_origin, dst_origin, region,
                 src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_rect_copy(command, src_buffer, dst_buffer, region,
                            {"src", src_origin, src_row_pitch, src_slice_pitch},
                            {"dst", dst_origin, dst_row_pitch, dst_slice_pitch});
  });
}

}  // namespace clpersona::mockicd
