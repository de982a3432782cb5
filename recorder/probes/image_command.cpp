// Commands on images that are 16 pixels wide in each dimension.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

cl_mem small_image(ProbeContext& probe, cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D,
                   cl_image_format image_format = default_format) {
  require_format(probe, type, image_format);
  const cl_image_desc image = default_image_desc(type);
  return probe.create([&] {
    return probe.cl.clCreateImage(probe.context(), CL_MEM_READ_WRITE, &image_format, &image,
                                  nullptr, &probe.errcode);
  });
}

cl_int read_pixels(ProbeContext& probe, cl_mem image, const Size3& origin, const Size3& region,
                   std::size_t row_pitch = 0, std::size_t slice_pitch = 0) {
  return probe.cl.clEnqueueReadImage(probe.queue(), image, CL_FALSE, origin, region, row_pitch,
                                     slice_pitch, probe.host_memory(), 0, nullptr,
                                     probe.next_event());
}

cl_int copy_pixels(ProbeContext& probe, cl_mem from, cl_mem to) {
  return probe.cl.clEnqueueCopyImage(probe.queue(), from, to, origin_zero, Size3(4, 4, 0),
                                     Size3(8, 8, 1), 0, nullptr, probe.next_event());
}

cl_int fill_pixels(ProbeContext& probe, const void* color) {
  return probe.cl.clEnqueueFillImage(probe.queue(), small_image(probe), color, origin_zero,
                                     Size3(16, 16, 1), 0, nullptr, probe.next_event());
}

cl_int map_pixels(ProbeContext& probe, cl_mem image, std::size_t* row_pitch,
                  std::size_t* slice_pitch) {
  probe.cl.clEnqueueMapImage(probe.queue(), image, CL_FALSE, CL_MAP_READ, origin_zero,
                             Size3(8, 8, 1), row_pitch, slice_pitch, 0, nullptr, probe.next_event(),
                             &probe.errcode);
  return probe.errcode;
}

}  // namespace

std::vector<Probe> image_command_probes() {
  return {
      {Rule::image_out_of_range,
       [](ProbeContext& probe) {
         return read_pixels(probe, small_image(probe), {9, 0, 0}, {8, 8, 1});
       }},
      {Rule::image_zero_region,
       [](ProbeContext& probe) {
         return read_pixels(probe, small_image(probe), origin_zero, {8, 0, 1});
       }},
      {Rule::image_zero_region_width,
       [](ProbeContext& probe) {
         return probe.cl.clEnqueueWriteImage(probe.queue(), small_image(probe), CL_FALSE,
                                             origin_zero, Size3(0, 8, 1), 0, 0, probe.host_memory(),
                                             0, nullptr, probe.next_event());
       }},
      {Rule::image_unused_dimension,
       [](ProbeContext& probe) {
         return read_pixels(probe, small_image(probe), {0, 0, 1}, {8, 1, 1});
       }},
      {Rule::image_transfer_short_row_pitch,
       [](ProbeContext& probe) {
         return read_pixels(probe, small_image(probe), origin_zero, {8, 8, 1}, 16);
       }},
      {Rule::image_transfer_short_slice_pitch,
       [](ProbeContext& probe) {
         return read_pixels(probe, small_image(probe, CL_MEM_OBJECT_IMAGE3D), origin_zero,
                            {8, 8, 2}, 32, 128);
       }},
      {Rule::image_transfer_unused_slice_pitch,
       [](ProbeContext& probe) {
         return read_pixels(probe, small_image(probe), origin_zero, {8, 8, 1}, 32, 256);
       }},
      {Rule::image_copy_format_mismatch,
       [](ProbeContext& probe) {
         return copy_pixels(probe, small_image(probe),
                            small_image(probe, CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_UNSIGNED_INT8}));
       }},
      {Rule::image_copy_overlap,
       [](ProbeContext& probe) {
         cl_mem image = small_image(probe);
         return copy_pixels(probe, image, image);
       }},
      {Rule::image_copy_buffer_out_of_range,
       [](ProbeContext& probe) {
         return probe.cl.clEnqueueCopyImageToBuffer(
             probe.queue(), small_image(probe), probe.buffer(), origin_zero, Size3(16, 1, 1),
             ProbeContext::buffer_size - 60, 0, nullptr, probe.next_event());
       }},
      {Rule::image_fill_plain,
       [](ProbeContext& probe) { return fill_pixels(probe, probe.host_memory()); }},
      {Rule::image_fill_null_color,
       [](ProbeContext& probe) { return fill_pixels(probe, nullptr); }},
      {Rule::image_map_null_row_pitch,
       [](ProbeContext& probe) {
         std::size_t pitch = 0;
         return map_pixels(probe, small_image(probe), nullptr, &pitch);
       }},
      {Rule::image_map_null_slice_pitch,
       [](ProbeContext& probe) {
         std::size_t pitch = 0;
         return map_pixels(probe, small_image(probe, CL_MEM_OBJECT_IMAGE3D), &pitch, nullptr);
       }},
  };
}

}  // namespace clpersona::recorder
