#include "persona/model/signature.hpp"

namespace clpersona::persona {

cl_mem_object_type image_type_named(std::string_view type_name) {
  // The first matching prefix wins.
  constexpr std::pair<std::string_view, cl_mem_object_type> image_type_prefixes[] = {
      {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
      {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER},
      {"image1d", CL_MEM_OBJECT_IMAGE1D},
      {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"image2d", CL_MEM_OBJECT_IMAGE2D},
      {"image3d", CL_MEM_OBJECT_IMAGE3D}};
  for (const auto& [start, type] : image_type_prefixes) {
    if (type_name.starts_with(start)) return type;
  }
  return 0;
}

}  // namespace clpersona::persona
