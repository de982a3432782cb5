#include "mockicd/core/memory/pixels.hpp"

#include <array>
#include <cstring>

#include "mockicd/core/base/rejection.hpp"
#include "mockicd/engine/images/channel_conversion.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

const engine::PixelFormat& pixels_of(const cl_image_format& image_format) {
  return engine::pixel_format(image_format.image_channel_order,
                              image_format.image_channel_data_type);
}

}  // namespace

std::size_t element_size(const cl_image_format& image_format) {
  return pixels_of(image_format).size;
}

bool is_legal_format(const cl_image_format& image_format) {
  return pixels_of(image_format).is_legal;
}

bool is_planar_format(const cl_image_format& image_format) {
  return pixels_of(image_format).chroma == engine::Chroma::planar;
}

std::string encode_color(const cl_image_format& image_format, const void* color) {
  const engine::PixelFormat& pixels = pixels_of(image_format);
  if (pixels.color == engine::Scalar::none || pixels.chroma != engine::Chroma::none) {
    cannot_model("fill-color-format", CL_IMAGE_FORMAT_NOT_SUPPORTED,
                 "clpersona cannot convert fill_color to the format {}",
                 persona::image_format_text(
                     {image_format.image_channel_order, image_format.image_channel_data_type}));
  }
  // A depth image's colour is a single float.
  std::array<std::uint32_t, 4> components{};
  std::memcpy(components.data(), color,
              image_format.image_channel_order == CL_DEPTH ? sizeof(float) : sizeof components);
  std::array<std::uint32_t, 4> words{};
  for (std::size_t index = 0; index < components.size(); ++index) {
    const engine::Channel channel = pixels.channels.at(index);
    engine::encode_channel(channel, 1, &components.at(index), &words.at(channel.word));
  }
  return {reinterpret_cast<const char*>(words.data()), pixels.size};
}

}  // namespace clpersona::mockicd
