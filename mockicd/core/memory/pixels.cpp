#include "mockicd/core/memory/pixels.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "mockicd/core/rejection.hpp"
#include "persona/model/answers.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

enum class Encoding : std::uint8_t { snorm, unorm, signed_int, unsigned_int, real, packed, opaque };

/// The sets of types that an order allows.
enum TypeSet : std::uint8_t {
  plain_types = 1,
  byte_types = 2,
  intensity_types = 4,
  depth_types = 8,
  srgb_types = 16,
  packed_rgb_types = 32,
  packed_rgba_types = 64,
};

struct ChannelType {
  cl_channel_type type;
  Encoding encoding;
  std::size_t size;  ///< of a channel; of the element where it is packed
  unsigned sets;
  std::array<unsigned, 4> bits{};  ///< packed: of red, green, blue and alpha, highest first
};

constexpr unsigned normalized_types = plain_types | intensity_types;

constexpr ChannelType channel_types[] = {
    {CL_SNORM_INT8, Encoding::snorm, 1, normalized_types | byte_types},
    {CL_SNORM_INT16, Encoding::snorm, 2, normalized_types},
    {CL_UNORM_INT8, Encoding::unorm, 1, normalized_types | byte_types | srgb_types},
    {CL_UNORM_INT16, Encoding::unorm, 2, normalized_types | depth_types},
    {CL_UNORM_SHORT_565, Encoding::packed, 2, packed_rgb_types, {5, 6, 5, 0}},
    {CL_UNORM_SHORT_555, Encoding::packed, 2, packed_rgb_types, {5, 5, 5, 0}},
    {CL_UNORM_INT_101010, Encoding::packed, 4, packed_rgb_types, {10, 10, 10, 0}},
    {CL_UNORM_INT_101010_2, Encoding::packed, 4, packed_rgba_types, {10, 10, 10, 2}},
    {0x10E5 /* CL_UNORM_INT_2_101010_EXT */, Encoding::opaque, 1, 0},
    {0x10DF /* CL_UNORM_INT24 */, Encoding::packed, 4, 0, {24, 0, 0, 0}},
    {CL_SIGNED_INT8, Encoding::signed_int, 1, plain_types | byte_types},
    {CL_SIGNED_INT16, Encoding::signed_int, 2, plain_types},
    {CL_SIGNED_INT32, Encoding::signed_int, 4, plain_types},
    {CL_UNSIGNED_INT8, Encoding::unsigned_int, 1, plain_types | byte_types},
    {CL_UNSIGNED_INT16, Encoding::unsigned_int, 2, plain_types},
    {CL_UNSIGNED_INT32, Encoding::unsigned_int, 4, plain_types},
    {CL_HALF_FLOAT, Encoding::real, 2, normalized_types},
    {CL_FLOAT, Encoding::real, 4, normalized_types | depth_types},
};

struct ChannelOrder {
  cl_channel_order order;
  std::string_view channels;  ///< x is padding; ? is a channel that no fill colour sets
  unsigned sets;
};

constexpr ChannelOrder channel_orders[] = {
    {CL_R, "r", plain_types},
    {CL_A, "a", plain_types},
    {CL_RG, "rg", plain_types},
    {CL_RA, "ra", plain_types},
    {CL_RGB, "rgb", packed_rgb_types},
    {CL_RGBA, "rgba", plain_types | packed_rgba_types},
    {CL_BGRA, "bgra", byte_types},
    {CL_ARGB, "argb", byte_types},
    {CL_ABGR, "abgr", byte_types},
    {CL_INTENSITY, "r", intensity_types},
    {CL_LUMINANCE, "r", intensity_types},
    {CL_Rx, "rx", plain_types},
    {CL_RGx, "rgx", plain_types},
    {CL_RGBx, "rgbx", packed_rgb_types},
    {CL_DEPTH, "r", depth_types},
    {CL_sRGB, "rgb", srgb_types},
    {CL_sRGBx, "rgbx", srgb_types},
    {CL_sRGBA, "rgba", srgb_types},
    {CL_sBGRA, "bgra", srgb_types},
    {0x10BE /* CL_DEPTH_STENCIL */, "rx", 0},
    {0x4076 /* CL_YUYV_INTEL */, "??", 0},
    {0x4077 /* CL_UYVY_INTEL */, "??", 0},
    {0x4078 /* CL_YVYU_INTEL */, "??", 0},
    {0x4079 /* CL_VYUY_INTEL */, "??", 0},
};

const ChannelType* type_of(const cl_image_format& image_format) {
  const auto* found =
      std::ranges::find(channel_types, image_format.image_channel_data_type, &ChannelType::type);
  return found != std::end(channel_types) ? found : nullptr;
}

const ChannelOrder* order_of(const cl_image_format& image_format) {
  const auto* found =
      std::ranges::find(channel_orders, image_format.image_channel_order, &ChannelOrder::order);
  return found != std::end(channel_orders) ? found : nullptr;
}

/// Scales, rounds to nearest even and saturates.
std::uint64_t normalize(float value, float lowest, std::uint64_t scale) {
  const float bounded = std::isnan(value) ? 0 : std::clamp(value, lowest, 1.0F);
  return static_cast<std::uint64_t>(std::llrint(bounded * static_cast<float>(scale)));
}

float to_srgb(float linear) {
  return linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

std::uint64_t encode_channel(const ChannelType& type, std::uint32_t word, bool is_srgb) {
  const auto real = std::bit_cast<float>(word);
  const std::uint64_t top = (std::uint64_t{1} << 8 * type.size) - 1;
  const auto signed_top = static_cast<std::int64_t>(top / 2);
  switch (type.encoding) {
    case Encoding::snorm:
      return normalize(real, -1, top / 2);
    case Encoding::unorm:
      return normalize(is_srgb ? to_srgb(real) : real, 0, top);
    case Encoding::signed_int:
      return static_cast<std::uint64_t>(
          std::clamp<std::int64_t>(static_cast<std::int32_t>(word), -signed_top - 1, signed_top));
    case Encoding::unsigned_int:
      return std::min<std::uint64_t>(word, top);
    default:
      return type.size == 2 ? cl_half_from_float(real, CL_HALF_RTE) : word;
  }
}

}  // namespace

std::size_t element_size(const cl_image_format& image_format) {
  const ChannelType* type = type_of(image_format);
  const ChannelOrder* order = order_of(image_format);
  if (type == nullptr || order == nullptr) return 0;
  return type->encoding == Encoding::packed ? type->size : type->size * order->channels.size();
}

bool is_legal_format(const cl_image_format& image_format) {
  return element_size(image_format) != 0 &&
         (type_of(image_format)->sets & order_of(image_format)->sets) != 0;
}

std::string encode_color(const cl_image_format& image_format, const void* color) {
  const ChannelType* type = type_of(image_format);
  const ChannelOrder* order = order_of(image_format);
  if (element_size(image_format) == 0 || type->encoding == Encoding::opaque ||
      order->channels.starts_with('?')) {
    cannot_model(CL_IMAGE_FORMAT_NOT_SUPPORTED,
                 "clpersona cannot convert fill_color to the format {}",
                 persona::image_format_text(
                     {image_format.image_channel_order, image_format.image_channel_data_type}));
  }
  // A depth image's colour is a single float.
  std::array<std::uint32_t, 4> words{};
  std::memcpy(words.data(), color, order->order == CL_DEPTH ? sizeof(float) : sizeof words);
  if (type->encoding == Encoding::packed) {
    std::uint64_t element = 0;
    for (std::size_t index = 0; index < words.size(); ++index) {
      const unsigned bits = type->bits.at(index);
      element = element << bits |
                normalize(std::bit_cast<float>(words.at(index)), 0, (std::uint64_t{1} << bits) - 1);
    }
    return persona::number_bytes(element, type->size);
  }
  std::string element;
  for (const char channel : order->channels) {
    const std::size_t index = std::string_view("rgba").find(channel);
    const bool is_srgb = order->sets == srgb_types && channel != 'a';
    element += persona::number_bytes(
        channel == 'x' ? 0 : encode_channel(*type, words.at(index), is_srgb), type->size);
  }
  return element;
}

}  // namespace clpersona::mockicd
