#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {

Outcome created_and_used(ProbeContext& b, cl_mem memory, std::uint64_t size,
                         cl_int (*use)(ProbeContext&, cl_mem)) {
  constexpr std::uint64_t modest_size = std::uint64_t{256} << 20;
  if (b.made(memory) != CL_SUCCESS) return Outcome::of(b.code);
  if (size > modest_size && !b.settings.fill_memory) return {};
  Outcome of_use = b.settle(Outcome::of(use(b, memory)));
  if (of_use != Outcome{}) of_use.stage = Outcome::Stage::first_use;
  return of_use;
}

cl_int write_first_word(ProbeContext& b, cl_mem buffer) {
  return b.cl.clEnqueueWriteBuffer(b.queue(), buffer, CL_FALSE, 0, 4, b.host(), 0, nullptr,
                                   b.event());
}

cl_mem sub_buffer(ProbeContext& b, cl_mem parent, std::size_t origin, std::size_t size) {
  require(b.version() >= 110);
  const cl_buffer_region region{origin, size};
  return b.prepared([&] {
    return b.cl.clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &b.code);
  });
}

std::size_t base_alignment(const ProbeContext& b) {
  return std::max<std::size_t>(b.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1);
}

cl_image_desc plain_image(cl_mem_object_type type) {
  constexpr std::size_t side = 16;
  cl_image_desc image{.image_type = type, .image_width = side};
  if (type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER) return image;
  image.image_height = side;
  if (type == CL_MEM_OBJECT_IMAGE3D) image.image_depth = side;
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) image.image_array_size = side;
  return image;
}

const persona::FormatList* listed_formats(const ProbeContext& b, cl_mem_object_type type) {
  const auto& lists = b.recorded.image_formats.lists;
  const auto found = lists.find({type, CL_MEM_READ_WRITE});
  return found != lists.end() ? &found->second : nullptr;
}

void require_format(const ProbeContext& b, cl_mem_object_type type, cl_image_format image_format) {
  const persona::FormatList* list = listed_formats(b, type);
  require(b.version() >= 120 && b.number(CL_DEVICE_IMAGE_SUPPORT) != 0 && list != nullptr);
  const persona::ImageFormat wanted{image_format.image_channel_order,
                                    image_format.image_channel_data_type};
  require(std::ranges::count(list->formats, wanted) != 0);
}

}  // namespace clpersona::recorder
