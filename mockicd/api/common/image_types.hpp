#pragma once

#include <algorithm>
#include <array>

#include "mockicd/core/conduct.hpp"

namespace clpersona::mockicd {

/// How one of an image's three dimensions is limited. A query of 0 marks one that is not used.
struct ImageLimit {
  cl_uint query = 0;
  Rule exceeded = {};
};

struct ImageType {
  cl_mem_object_type type;
  /// Columns, rows and slices. An array's images are its slices.
  std::array<ImageLimit, 3> limits;

  bool has_rows() const { return limits[1].query != 0; }
  bool has_slices() const { return limits[2].query != 0; }
  bool is_array() const { return limits[2].query == CL_DEVICE_IMAGE_MAX_ARRAY_SIZE; }
};

inline const ImageType* find_image_type(cl_mem_object_type type) {
  static constexpr ImageLimit line{CL_DEVICE_IMAGE2D_MAX_WIDTH, Rule::image_1d_over_width};
  static constexpr ImageLimit width{CL_DEVICE_IMAGE2D_MAX_WIDTH, Rule::image_2d_over_width};
  static constexpr ImageLimit height{CL_DEVICE_IMAGE2D_MAX_HEIGHT, Rule::image_2d_over_height};
  static constexpr ImageLimit images{CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, Rule::image_over_array_size};
  static constexpr ImageType types[] = {
      {CL_MEM_OBJECT_IMAGE1D, {line}},
      {CL_MEM_OBJECT_IMAGE1D_BUFFER,
       {{{CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, Rule::image_over_buffer_size}}}},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, {line, {}, images}},
      {CL_MEM_OBJECT_IMAGE2D, {width, height}},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, {width, height, images}},
      {CL_MEM_OBJECT_IMAGE3D,
       {{{CL_DEVICE_IMAGE3D_MAX_WIDTH, Rule::image_3d_over_width},
         {CL_DEVICE_IMAGE3D_MAX_HEIGHT, Rule::image_3d_over_height},
         {CL_DEVICE_IMAGE3D_MAX_DEPTH, Rule::image_3d_over_depth}}}},
  };
  const auto* found = std::ranges::find(types, type, &ImageType::type);
  return found != std::end(types) ? found : nullptr;
}

}  // namespace clpersona::mockicd
