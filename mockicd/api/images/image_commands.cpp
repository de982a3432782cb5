#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/image_types.hpp"
#include "mockicd/api/common/transfers.hpp"
#include "mockicd/api/images/image_layout.hpp"
#include "mockicd/core/memory/pixels.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

struct ImageBox {
  MemoryBox place;
  Extent extent;
  const ImageType& type;
};

/// Whether the region ends where the image does, in each dimension of the arguments before this
/// one.
bool is_at_edge(const Memory& image, const std::size_t* origin, const std::size_t* region,
                std::size_t index) {
  std::array size = image.image->size;
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) std::swap(size[1], size[2]);
  for (std::size_t at = 0; at < index; ++at) {
    if (saturating_add(origin[at], region[at]) != size.at(at)) return false;
  }
  return index != 0;
}

ImageBox image_box(Submission& command, cl_mem handle, std::string_view origin_name,
                   const std::size_t* origin, const std::size_t* region, Details side = {}) {
  Memory& image = command.use_image(handle, side);
  if (origin == nullptr) reject("null-origin", CL_INVALID_VALUE, "{} is NULL", origin_name);
  if (region == nullptr) reject("null-region", CL_INVALID_VALUE, "region is NULL");
  const ImageShape& shape = *image.image;
  if (shape.has_chroma_plane) {
    cannot_model("whole-planar-image", CL_INVALID_OPERATION,
                 "a command on a whole planar image, and not on one plane");
  }
  const ImageType& type = *find_image_type(image.type);
  std::array start{origin[0], origin[1], origin[2]};
  std::array size{region[0], region[1], region[2]};
  // The arguments have a 1D array's index second, and our layout has it third.
  const bool is_1d_array = type.is_array() && !type.has_rows();
  if (is_1d_array) {
    std::swap(start[1], start[2]);
    std::swap(size[1], size[2]);
  }
  const bool is_in_last_slice = saturating_add(start[2], size[2]) >= shape.size[2];
  const std::array reaches_end{
      is_in_last_slice && saturating_add(start[1], size[1]) >= shape.size[1],
      is_in_last_slice && type.has_slices(), false};
  const bool ends_in_last_row =
      saturating_add(origin[1], region[1]) >= shape.size.at(is_1d_array ? 2 : 1) &&
      (is_1d_array || type.has_rows());
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const std::size_t index = is_1d_array && axis != 0 ? 3 - axis : axis;
    const Details where = side | persona::dimension_detail(index) |
                          details_if(is_at_edge(image, origin, region, index), Detail::at_edge);
    if (size.at(axis) == 0) {
      command.skip_work_if_tolerated(
          axis == 0 ? Rule::image_zero_region_width : Rule::image_zero_region, where,
          "region[{}] is 0", index);
    } else if (saturating_add(start.at(axis), size.at(axis)) <= shape.size.at(axis)) {
      continue;
    } else if (type.limits.at(axis).query == 0) {
      apply_rule(Rule::image_unused_dimension,
                 command.with(where | details_if(start.at(axis) != 0, Detail::origin) |
                              details_if(index == 2 && ends_in_last_row, Detail::past_end)),
                 "{0}[{1}] must be 0 and region[{1}] must be 1 for this type of image", origin_name,
                 index);
      start.at(axis) = 0;
      size.at(axis) = 1;
    } else {
      command.skip_work_if_tolerated(
          Rule::image_out_of_range, where | details_if(reaches_end.at(axis), Detail::past_end),
          "{0}[{1}] ({2}) + region[{1}] ({3}) exceeds the image's size ({4})", origin_name, index,
          start.at(axis), size.at(axis), shape.size.at(axis));
    }
  }
  return {{image, shape.layout.moved(saturating_multiply(start[0], shape.element_size), start[1],
                                     start[2])},
          {saturating_multiply(size[0], shape.element_size), size[1], size[2]},
          type};
}

/// `prefix` starts the names of the two pitch arguments.
Layout host_image_layout(Submission& command, const ImageBox& box, std::string_view prefix,
                         std::size_t row_pitch, std::size_t slice_pitch) {
  if (slice_pitch != 0 && !box.type.has_slices()) {
    apply_rule(Rule::image_transfer_unused_slice_pitch, command,
               "{}slice_pitch must be 0 for this type of image", prefix);
    slice_pitch = 0;
  }
  const Layout layout = Layout::of(box.extent, row_pitch, slice_pitch);
  const std::size_t rows_size = saturating_multiply(layout.row_pitch, box.extent.rows);
  command.details |= details_if(layout.slice_pitch > rows_size, Detail::pitched);
  command.details |=
      details_if(!box.type.has_rows() && box.extent.slices > 1 &&
                     slice_pitch == saturating_multiply(rows_size, box.extent.slices),
                 Detail::pitch_of_all_layers);
  if (layout.row_pitch < box.extent.bytes) {
    command.skip_work_if_tolerated(Rule::image_transfer_short_row_pitch,
                                   "{}row_pitch ({}) is less than the size of a row ({} bytes)",
                                   prefix, row_pitch, box.extent.bytes);
  } else if (layout.slice_pitch < rows_size) {
    command.skip_work_if_tolerated(Rule::image_transfer_short_slice_pitch,
                                   details_if(row_pitch != 0, Detail::with_row_pitch),
                                   "{}slice_pitch ({}) is less than the size of a slice ({} bytes)",
                                   prefix, slice_pitch, rows_size);
  }
  return layout;
}

MemoryBox packed_in_buffer(Submission& command, cl_mem handle, std::string_view offset_name,
                           std::size_t offset, const ImageBox& box) {
  Memory& buffer = command.use_buffer(handle, Detail::destination);
  if (box.place.memory.type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
      box.place.memory.parent.get() == &buffer) {
    reject("image-of-buffer", CL_INVALID_MEM_OBJECT, "the image was created from {}",
           argument_name(buffer));
  }
  const Layout layout = Layout::of(box.extent).moved(offset);
  if (layout.end(box.extent) > buffer.size) {
    apply_rule(Rule::image_copy_buffer_out_of_range, command,
               "{} + the size of region ({} bytes) exceeds the buffer's size ({})", offset_name,
               layout.end(box.extent), buffer.size);
  }
  return {buffer, layout};
}

persona::ImageFormat format_of(const ImageBox& box) {
  const cl_image_format& stored = box.place.memory.image->format;
  return {stored.image_channel_order, stored.image_channel_data_type};
}

}  // namespace

cl_int submit_image_copy(Submission& command, cl_mem src_image, cl_mem dst_image,
                         const std::size_t* src_origin, const std::size_t* dst_origin,
                         const std::size_t* region) {
  const ImageBox from = image_box(command, src_image, "src_origin", src_origin, region);
  ImageBox to =
      image_box(command, dst_image, "dst_origin", dst_origin, region, Detail::destination);
  if (format_of(from) != format_of(to)) {
    command.skip_work_if_tolerated(
        Rule::image_copy_format_mismatch,
        "the format of src_image ({}) differs from that of dst_image ({})",
        persona::image_format_text(format_of(from)), persona::image_format_text(format_of(to)));
  }
  // In a copy between a 1D array and another type, the slices of one are the rows of the other.
  if (from.extent.rows != to.extent.rows) {
    std::swap(to.place.layout.row_pitch, to.place.layout.slice_pitch);
  }
  return submit_copy(command, CL_COMMAND_COPY_IMAGE, from.place, to.place, from.extent,
                     Rule::image_copy_overlap);
}

cl_int submit_image_to_buffer(Submission& command, cl_mem src_image, cl_mem dst_buffer,
                              const std::size_t* src_origin, const std::size_t* region,
                              std::size_t dst_offset) {
  const ImageBox from = image_box(command, src_image, "src_origin", src_origin, region);
  return submit_copy(command, CL_COMMAND_COPY_IMAGE_TO_BUFFER, from.place,
                     packed_in_buffer(command, dst_buffer, "dst_offset", dst_offset, from),
                     from.extent, Rule::copy_overlap);
}

cl_int submit_buffer_to_image(Submission& command, cl_mem src_buffer, cl_mem dst_image,
                              std::size_t src_offset, const std::size_t* dst_origin,
                              const std::size_t* region) {
  const ImageBox to = image_box(command, dst_image, "dst_origin", dst_origin, region);
  return submit_copy(command, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                     packed_in_buffer(command, src_buffer, "src_offset", src_offset, to), to.place,
                     to.extent, Rule::copy_overlap);
}

cl_int submit_image_fill(Submission& command, cl_mem image, const void* fill_color,
                         const std::size_t* origin, const std::size_t* region) {
  require_version(command, 120);
  const ImageBox to = image_box(command, image, "origin", origin, region);
  std::string element;
  if (fill_color == nullptr) {
    command.skip_work_if_tolerated(Rule::image_fill_null_color, "fill_color is NULL");
  } else {
    element = encode_color(to.place.memory.image->format, fill_color);
  }
  command.valid_rule = Rule::image_fill_plain;
  return command.submit(CL_COMMAND_FILL_IMAGE, CL_FALSE,
                        [=] { to.place.memory.fill(to.place.layout, to.extent, element); });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueReadImage(cl_command_queue command_queue, cl_mem image,
                                               cl_bool blocking_read, const size_t* origin,
                                               const size_t* region, size_t row_pitch,
                                               size_t slice_pitch, void* ptr,
                                               cl_uint num_events_in_wait_list,
                                               const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, image, blocking_read, origin, region, row_pitch, slice_pitch, ptr,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const ImageBox box = image_box(command, image, "origin", origin, region);
    return submit_read(command, CL_COMMAND_READ_IMAGE, blocking_read, box.place, box.extent, ptr,
                       host_image_layout(command, box, "", row_pitch, slice_pitch));
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image,
                                                cl_bool blocking_write, const size_t* origin,
                                                const size_t* region, size_t input_row_pitch,
                                                size_t input_slice_pitch, const void* ptr,
                                                cl_uint num_events_in_wait_list,
                                                const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, image, blocking_write, origin, region, input_row_pitch,
                 input_slice_pitch, ptr, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    const ImageBox box = image_box(command, image, "origin", origin, region);
    return submit_write(
        command, CL_COMMAND_WRITE_IMAGE, blocking_write, box.place, box.extent, ptr,
        host_image_layout(command, box, "input_", input_row_pitch, input_slice_pitch));
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image,
                                               cl_mem dst_image, const size_t* src_origin,
                                               const size_t* dst_origin, const size_t* region,
                                               cl_uint num_events_in_wait_list,
                                               const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, src_image, dst_image, src_origin, dst_origin, region,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_image_copy(command, src_image, dst_image, src_origin, dst_origin, region);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueCopyImageToBuffer(
    cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer, const size_t* src_origin,
    const size_t* region, size_t dst_offset, cl_uint num_events_in_wait_list,
    const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, src_image, dst_buffer, src_origin, region, dst_offset,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_image_to_buffer(command, src_image, dst_buffer, src_origin, region, dst_offset);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueCopyBufferToImage(
    cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image, size_t src_offset,
    const size_t* dst_origin, const size_t* region, cl_uint num_events_in_wait_list,
    const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, src_buffer, dst_image, src_offset, dst_origin, region,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_buffer_to_image(command, src_buffer, dst_image, src_offset, dst_origin, region);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueFillImage(cl_command_queue command_queue, cl_mem image,
                                               const void* fill_color, const size_t* origin,
                                               const size_t* region,
                                               cl_uint num_events_in_wait_list,
                                               const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, image, fill_color, origin, region, num_events_in_wait_list,
                 event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    return submit_image_fill(command, image, fill_color, origin, region);
  });
}

CL_ENTRY void* CL_API_CALL clEnqueueMapImage(cl_command_queue command_queue, cl_mem image,
                                             cl_bool blocking_map, cl_map_flags map_flags,
                                             const size_t* origin, const size_t* region,
                                             size_t* image_row_pitch, size_t* image_slice_pitch,
                                             cl_uint num_events_in_wait_list,
                                             const cl_event* event_wait_list, cl_event* event,
                                             cl_int* errcode_ret) {
  return CL_CALL(command_queue, image, blocking_map, map_flags, origin, region, image_row_pitch,
                 image_slice_pitch, num_events_in_wait_list, event_wait_list, event)
      .with_result(errcode_ret, [&](DeferredErrorSlot& deferred, void*& pointer) {
        Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list,
                           event);
        const ImageBox box = image_box(command, image, "origin", origin, region);
        command.details |= image_details(box.place.memory) |
                           details_if(box.place.layout.offset == 0, Detail::at_start);
        const auto copy_layout = mapped_copy_layout(command.device, box.place.memory, box.extent);
        const auto [row_pitch, slice_pitch] =
            shown_pitches(command.device, box.place.memory, copy_layout.value_or(box.place.layout));
        if (image_row_pitch == nullptr) {
          apply_rule(Rule::image_map_null_row_pitch, command, "image_row_pitch is NULL");
        } else {
          *image_row_pitch = row_pitch;
        }
        if (image_slice_pitch != nullptr) {
          *image_slice_pitch = slice_pitch;
        } else if (box.type.has_slices()) {
          apply_rule(Rule::image_map_null_slice_pitch, command, "image_slice_pitch is NULL");
        }
        return submit_map(command, CL_COMMAND_MAP_IMAGE, blocking_map, map_flags, box.place,
                          box.extent, pointer, copy_layout);
      });
}

}  // namespace clpersona::mockicd
