#include "mockicd/api/images/image_planes.hpp"

namespace clpersona::mockicd {

void check_planar_image(const Context& context, const cl_image_desc& description,
                        cl_mem_flags flags) {
  if (description.buffer != nullptr) {
    reject("planar-with-parent", CL_INVALID_IMAGE_DESCRIPTOR,
           "image_desc->mem_object must be NULL for a planar image");
  }
  if ((flags & CL_MEM_HOST_NO_ACCESS) == 0) {
    reject("planar-host-access", CL_INVALID_VALUE,
           "flags must contain CL_MEM_HOST_NO_ACCESS for a planar image");
  }
  const std::size_t width = description.image_width;
  const std::size_t height = description.image_height;
  if (width % 4 != 0 || height % 4 != 0) {
    reject("planar-uneven-size", CL_INVALID_IMAGE_DESCRIPTOR,
           "a planar image's width ({}) and height ({}) must be multiples of 4", width, height);
  }
  const std::uint64_t max_width = context.greatest_answer(CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL);
  const std::uint64_t max_height = context.greatest_answer(CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL);
  // A profile may lack these answers.
  if ((max_width != 0 && width > max_width) || (max_height != 0 && height > max_height)) {
    reject("planar-over-size", CL_INVALID_IMAGE_SIZE,
           "the size ({} x {}) exceeds the device's limit for a planar image ({} x {})", width,
           height, max_width, max_height);
  }
}

std::size_t select_plane(ImageShape& plane, const ImageShape& planar) {
  cl_image_desc& description = plane.description;
  if (description.image_depth > 1) {
    reject("plane-index", CL_INVALID_IMAGE_DESCRIPTOR,
           "image_depth ({}) selects a plane, so it must be 0 or 1", description.image_depth);
  }
  const bool is_chroma = description.image_depth == 1;
  const auto [order, type] = plane.format;
  if (order != (is_chroma ? CL_RG : CL_R) || (type != CL_UNORM_INT8 && type != CL_UNSIGNED_INT8)) {
    reject("plane-format", CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
           "image_format must be {} with CL_UNORM_INT8 or CL_UNSIGNED_INT8 for plane {}",
           is_chroma ? "CL_RG" : "CL_R", description.image_depth);
  }
  const std::size_t step = is_chroma ? 2 : 1;
  description.image_width = planar.size[0] / step;
  description.image_height = planar.size[1] / step;
  plane.size = {description.image_width, description.image_height, 1};
  plane.layout = Layout::of(plane.extent(), planar.layout.row_pitch);
  return planar.layout.moved(0, is_chroma ? planar.size[1] : 0).offset;
}

}  // namespace clpersona::mockicd
