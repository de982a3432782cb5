// Commands on images of 16 pixels a side.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

cl_mem small_image(ProbeContext& b, cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D,
                   cl_image_format image_format = plain_format) {
  require_format(b, type, image_format);
  const cl_image_desc image = plain_image(type);
  return b.prepared([&] {
    return b.cl.clCreateImage(b.context(), CL_MEM_READ_WRITE, &image_format, &image, nullptr,
                              &b.code);
  });
}

cl_int read_pixels(ProbeContext& b, cl_mem image, const Triple& origin, const Triple& region,
                   std::size_t row_pitch = 0, std::size_t slice_pitch = 0) {
  return b.cl.clEnqueueReadImage(b.queue(), image, CL_FALSE, origin, region, row_pitch, slice_pitch,
                                 b.host(), 0, nullptr, b.event());
}

cl_int copy_pixels(ProbeContext& b, cl_mem from, cl_mem to) {
  return b.cl.clEnqueueCopyImage(b.queue(), from, to, origin_zero, Triple(4, 4, 0), Triple(8, 8, 1),
                                 0, nullptr, b.event());
}

cl_int fill_pixels(ProbeContext& b, const void* color) {
  return b.cl.clEnqueueFillImage(b.queue(), small_image(b), color, origin_zero, Triple(16, 16, 1),
                                 0, nullptr, b.event());
}

cl_int map_pixels(ProbeContext& b, cl_mem image, std::size_t* row_pitch, std::size_t* slice_pitch) {
  b.cl.clEnqueueMapImage(b.queue(), image, CL_FALSE, CL_MAP_READ, origin_zero, Triple(8, 8, 1),
                         row_pitch, slice_pitch, 0, nullptr, b.event(), &b.code);
  return b.code;
}

}  // namespace

std::vector<Probe> image_command_probes() {
  return {
      {Rule::image_out_of_range,
       [](ProbeContext& b) {
         return read_pixels(b, small_image(b), {9, 0, 0}, {8, 8, 1});
       }},
      {Rule::image_zero_region,
       [](ProbeContext& b) {
         return read_pixels(b, small_image(b), origin_zero, {8, 0, 1});
       }},
      {Rule::image_zero_region_width,
       [](ProbeContext& b) {
         return b.cl.clEnqueueWriteImage(b.queue(), small_image(b), CL_FALSE, origin_zero,
                                         Triple(0, 8, 1), 0, 0, b.host(), 0, nullptr, b.event());
       }},
      {Rule::image_unused_dimension,
       [](ProbeContext& b) {
         return read_pixels(b, small_image(b), {0, 0, 1}, {8, 1, 1});
       }},
      {Rule::image_transfer_short_row_pitch,
       [](ProbeContext& b) {
         return read_pixels(b, small_image(b), origin_zero, {8, 8, 1}, 16);
       }},
      {Rule::image_transfer_short_slice_pitch,
       [](ProbeContext& b) {
         return read_pixels(b, small_image(b, CL_MEM_OBJECT_IMAGE3D), origin_zero, {8, 8, 2}, 32,
                            128);
       }},
      {Rule::image_transfer_unused_slice_pitch,
       [](ProbeContext& b) {
         return read_pixels(b, small_image(b), origin_zero, {8, 8, 1}, 32, 256);
       }},
      {Rule::image_copy_format_mismatch,
       [](ProbeContext& b) {
         return copy_pixels(b, small_image(b),
                            small_image(b, CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_UNSIGNED_INT8}));
       }},
      {Rule::image_copy_overlap,
       [](ProbeContext& b) {
         cl_mem image = small_image(b);
         return copy_pixels(b, image, image);
       }},
      {Rule::image_copy_buffer_out_of_range,
       [](ProbeContext& b) {
         return b.cl.clEnqueueCopyImageToBuffer(b.queue(), small_image(b), b.buffer(), origin_zero,
                                                Triple(16, 1, 1), ProbeContext::buffer_size - 60, 0,
                                                nullptr, b.event());
       }},
      {Rule::image_fill_plain, [](ProbeContext& b) { return fill_pixels(b, b.host()); }},
      {Rule::image_fill_null_color, [](ProbeContext& b) { return fill_pixels(b, nullptr); }},
      {Rule::image_map_null_row_pitch,
       [](ProbeContext& b) {
         std::size_t pitch = 0;
         return map_pixels(b, small_image(b), nullptr, &pitch);
       }},
      {Rule::image_map_null_slice_pitch,
       [](ProbeContext& b) {
         std::size_t pitch = 0;
         return map_pixels(b, small_image(b, CL_MEM_OBJECT_IMAGE3D), &pitch, nullptr);
       }},
  };
}

}  // namespace clpersona::recorder
