// Creating images.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

using ImageField = std::size_t cl_image_desc::*;

constexpr cl_mem_object_type image_2d = CL_MEM_OBJECT_IMAGE2D;
constexpr cl_mem_object_type image_3d = CL_MEM_OBJECT_IMAGE3D;

cl_mem create_image(ProbeContext& probe, const cl_image_format* image_format,
                    const cl_image_desc* image, void* host = nullptr) {
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (host != nullptr ? CL_MEM_COPY_HOST_PTR : 0);
  return probe.cl.clCreateImage(probe.context(), flags, image_format, image, host, &probe.errcode);
}

/// Creates the default image of the type, with one field changed.
template <class Field>
cl_int image_with(ProbeContext& probe, cl_mem_object_type type, Field cl_image_desc::*field,
                  std::type_identity_t<Field> value, void* host = nullptr) {
  require_format(probe, type, default_format);
  cl_image_desc image = default_image_desc(type);
  image.*field = value;
  return probe.adopt(create_image(probe, &default_format, &image, host));
}

cl_int write_first_pixel(ProbeContext& probe, cl_mem image) {
  return probe.cl.clEnqueueWriteImage(probe.queue(), image, CL_TRUE, origin_zero, Size3(1, 1, 1), 0,
                                      0, probe.host_memory(), 0, nullptr, probe.next_event());
}

Outcome image_of_format(ProbeContext& probe, const cl_image_format* image_format) {
  require_format(probe, image_2d, default_format);
  const cl_image_desc image = default_image_desc(image_2d);
  return create_and_use_outcome(probe, create_image(probe, image_format, &image), 0,
                                write_first_pixel);
}

/// The image is small in every dimension but one, which exceeds the device's limit by `excess`.
Outcome image_at_limit(ProbeContext& probe, cl_mem_object_type type, ImageField field,
                       cl_uint limit, std::size_t excess = 1) {
  require_format(probe, type, default_format);
  cl_image_desc image = default_image_desc(type);
  std::uint64_t size = default_pixel_size;
  for (const ImageField side : {&cl_image_desc::image_width, &cl_image_desc::image_height,
                                &cl_image_desc::image_depth, &cl_image_desc::image_array_size}) {
    image.*side =
        side == field ? probe.device_value(limit) + excess : std::min<std::size_t>(image.*side, 2);
    size *= std::max<std::size_t>(image.*side, 1);
  }
  require(probe.device_value(limit) != 0 && probe.device_value(limit) <= UINT32_MAX &&
          size <= probe.device_value(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    // A driver may allocate the buffer as soon as an image is created from it.
    require(probe.settings.fill_memory ||
            size <= probe.device_value(CL_DEVICE_GLOBAL_MEM_SIZE) / 4);
    image.buffer = probe.buffer(CL_MEM_READ_WRITE, size);
  }
  return create_and_use_outcome(probe, create_image(probe, &default_format, &image), size,
                                write_first_pixel);
}

cl_int image_from_buffer(ProbeContext& probe, cl_image_desc image, std::size_t buffer_size) {
  require_format(probe, image.image_type, default_format);
  image.buffer = probe.buffer(CL_MEM_READ_WRITE, buffer_size);
  return probe.adopt(create_image(probe, &default_format, &image));
}

bool supports_2d_image_from_buffer(const ProbeContext& probe) {
  return probe.has_extension("cl_khr_image2d_from_buffer") ||
         (probe.version() >= 200 && probe.version() < 300);
}

cl_int image_2d_from_buffer(ProbeContext& probe, std::size_t pitch_in_pixels) {
  cl_image_desc image = default_image_desc(image_2d);
  image.image_row_pitch = pitch_in_pixels * default_pixel_size;
  return image_from_buffer(probe, image, image.image_row_pitch * image.image_height);
}

Outcome unlisted_image_format(ProbeContext& probe) {
  require_format(probe, image_2d, default_format);
  // Legal in every version of OpenCL, and rarely supported.
  const persona::ImageFormat candidates[] = {{CL_RGB, CL_UNORM_SHORT_555},
                                             {CL_RGB, CL_UNORM_INT_101010},
                                             {CL_ARGB, CL_SIGNED_INT8},
                                             {CL_RA, CL_SNORM_INT16},
                                             {CL_INTENSITY, CL_SNORM_INT8}};
  for (const persona::ImageFormat candidate : candidates) {
    if (std::ranges::count(listed_formats(probe, image_2d)->formats, candidate) != 0) continue;
    const cl_image_format unlisted{candidate.order, candidate.type};
    return image_of_format(probe, &unlisted);
  }
  throw NotApplicable{};
}

cl_int list_formats(ProbeContext& probe, cl_mem_object_type type, cl_uint entries) {
  require(probe.device_value(CL_DEVICE_IMAGE_SUPPORT) != 0);
  cl_uint count = 0;
  return probe.cl.clGetSupportedImageFormats(
      probe.context(), CL_MEM_READ_WRITE, type, entries,
      reinterpret_cast<cl_image_format*>(probe.host_memory()), &count);
}

}  // namespace

std::vector<Probe> image_probes() {
  using Image = cl_image_desc;
  return {
      {Rule::image_unsupported,
       [](ProbeContext& probe) {
         require(probe.version() >= 120 && probe.device_value(CL_DEVICE_IMAGE_SUPPORT) == 0);
         const Image image = default_image_desc(image_2d);
         return probe.adopt(create_image(probe, &default_format, &image));
       }},
      {Rule::image_null_format,
       [](ProbeContext& probe) { return image_of_format(probe, nullptr); }},
      {Rule::image_unknown_format,
       [](ProbeContext& probe) {
         const cl_image_format unknown{undefined_name, CL_UNORM_INT8};
         return image_of_format(probe, &unknown);
       }},
      {Rule::image_illegal_format,
       [](ProbeContext& probe) {
         const cl_image_format illegal{CL_RGB, CL_FLOAT};
         return image_of_format(probe, &illegal);
       }},
      {Rule::image_unlisted_format, unlisted_image_format},
      {Rule::image_null_descriptor,
       [](ProbeContext& probe) {
         require_format(probe, image_2d, default_format);
         return probe.adopt(create_image(probe, &default_format, nullptr));
       }},
      {Rule::image_unknown_type,
       [](ProbeContext& probe) {
         return image_with(probe, image_2d, &Image::image_type, undefined_name);
       }},
      {Rule::image_zero_size,
       [](ProbeContext& probe) { return image_with(probe, image_2d, &Image::image_width, 0); }},

      {Rule::image_at_max_width,
       [](ProbeContext& probe) {
         return image_at_limit(probe, image_2d, &Image::image_width, CL_DEVICE_IMAGE2D_MAX_WIDTH,
                               0);
       }},
      {Rule::image_1d_over_width,
       [](ProbeContext& probe) {
         return image_at_limit(probe, CL_MEM_OBJECT_IMAGE1D, &Image::image_width,
                               CL_DEVICE_IMAGE2D_MAX_WIDTH);
       }},
      {Rule::image_2d_over_width,
       [](ProbeContext& probe) {
         return image_at_limit(probe, image_2d, &Image::image_width, CL_DEVICE_IMAGE2D_MAX_WIDTH);
       }},
      {Rule::image_2d_over_height,
       [](ProbeContext& probe) {
         return image_at_limit(probe, image_2d, &Image::image_height, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
       }},
      {Rule::image_3d_over_width,
       [](ProbeContext& probe) {
         return image_at_limit(probe, image_3d, &Image::image_width, CL_DEVICE_IMAGE3D_MAX_WIDTH);
       }},
      {Rule::image_3d_over_height,
       [](ProbeContext& probe) {
         return image_at_limit(probe, image_3d, &Image::image_height, CL_DEVICE_IMAGE3D_MAX_HEIGHT);
       }},
      {Rule::image_3d_over_depth,
       [](ProbeContext& probe) {
         return image_at_limit(probe, image_3d, &Image::image_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH);
       }},
      {Rule::image_over_array_size,
       [](ProbeContext& probe) {
         return image_at_limit(probe, CL_MEM_OBJECT_IMAGE2D_ARRAY, &Image::image_array_size,
                               CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
       }},
      {Rule::image_over_buffer_size,
       [](ProbeContext& probe) {
         return image_at_limit(probe, CL_MEM_OBJECT_IMAGE1D_BUFFER, &Image::image_width,
                               CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
       }},

      {Rule::image_pitch_without_host_ptr,
       [](ProbeContext& probe) {
         return image_with(probe, image_2d, &Image::image_row_pitch, 256);
       }},
      {Rule::image_short_row_pitch,
       [](ProbeContext& probe) {
         return image_with(probe, image_2d, &Image::image_row_pitch, 32, probe.host_memory());
       }},
      {Rule::image_uneven_row_pitch,
       [](ProbeContext& probe) {
         return image_with(probe, image_2d, &Image::image_row_pitch, 66, probe.host_memory());
       }},
      {Rule::image_short_slice_pitch,
       [](ProbeContext& probe) {
         return image_with(probe, image_3d, &Image::image_slice_pitch, 512, probe.host_memory());
       }},
      {Rule::image_mip_levels,
       [](ProbeContext& probe) {
         require(!probe.has_extension("cl_khr_mipmap_image"));
         return image_with(probe, image_2d, &Image::num_mip_levels, 2);
       }},
      {Rule::image_samples,
       [](ProbeContext& probe) { return image_with(probe, image_2d, &Image::num_samples, 2); }},

      {Rule::image_buffer_missing,
       [](ProbeContext& probe) {
         return image_with(probe, CL_MEM_OBJECT_IMAGE1D_BUFFER, &Image::image_width, 16);
       }},
      {Rule::image_buffer_too_small,
       [](ProbeContext& probe) {
         return image_from_buffer(probe, default_image_desc(CL_MEM_OBJECT_IMAGE1D_BUFFER), 60);
       }},
      {Rule::image_buffer_unasked,
       [](ProbeContext& probe) {
         return image_from_buffer(probe, default_image_desc(image_3d), 65536);
       }},
      {Rule::image_2d_from_buffer_unsupported,
       [](ProbeContext& probe) {
         require(!supports_2d_image_from_buffer(probe));
         return image_2d_from_buffer(probe, 256);
       }},
      {Rule::image_2d_from_buffer_misaligned_pitch,
       [](ProbeContext& probe) {
         const std::size_t alignment = probe.device_value(CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
         require(supports_2d_image_from_buffer(probe) && alignment > 1);
         return image_2d_from_buffer(probe, 16 * alignment + 1);
       }},

      {Rule::image_formats_unknown_type,
       [](ProbeContext& probe) { return list_formats(probe, undefined_name, 1024); }},
      {Rule::image_formats_zero_entries,
       [](ProbeContext& probe) { return list_formats(probe, image_2d, 0); }},
  };
}

}  // namespace clpersona::recorder
