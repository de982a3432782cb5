#include "mockicd/engine/images/pixel_format.hpp"

#include <CL/cl.h>

#include <algorithm>
#include <string_view>

namespace clpersona::mockicd::engine {
namespace {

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
  constexpr bool is_packed() const { return bits[0] != 0; }

  cl_channel_type type;
  Encoding encoding;
  std::uint8_t size;  ///< of a channel; of the element where it is packed
  unsigned sets;
  std::array<std::uint8_t, 4> bits{};  ///< packed: of red, green, blue and alpha
  std::array<std::uint8_t, 4> shifts{};
};

constexpr unsigned normalized_types = plain_types | intensity_types;

constexpr ChannelType channel_types[] = {
    {CL_UNORM_INT8, Encoding::unorm, 1, normalized_types | byte_types | srgb_types},
    {CL_FLOAT, Encoding::single, 4, normalized_types | depth_types},
    {CL_HALF_FLOAT, Encoding::half, 2, normalized_types},
    {CL_UNORM_INT16, Encoding::unorm, 2, normalized_types | depth_types},
    {CL_SNORM_INT8, Encoding::snorm, 1, normalized_types | byte_types},
    {CL_SNORM_INT16, Encoding::snorm, 2, normalized_types},
    {CL_SIGNED_INT8, Encoding::signed_int, 1, plain_types | byte_types},
    {CL_SIGNED_INT16, Encoding::signed_int, 2, plain_types},
    {CL_SIGNED_INT32, Encoding::signed_int, 4, plain_types},
    {CL_UNSIGNED_INT8, Encoding::unsigned_int, 1, plain_types | byte_types},
    {CL_UNSIGNED_INT16, Encoding::unsigned_int, 2, plain_types},
    {CL_UNSIGNED_INT32, Encoding::unsigned_int, 4, plain_types},
    {CL_UNORM_SHORT_565, Encoding::unorm, 2, packed_rgb_types, {5, 6, 5}, {11, 5, 0}},
    {CL_UNORM_SHORT_555, Encoding::unorm, 2, packed_rgb_types, {5, 5, 5}, {10, 5, 0}},
    {CL_UNORM_INT_101010, Encoding::unorm, 4, packed_rgb_types, {10, 10, 10}, {20, 10, 0}},
    {CL_UNORM_INT_101010_2, Encoding::unorm, 4, packed_rgba_types, {10, 10, 10, 2}, {22, 12, 2, 0}},
    {0x10E5 /* CL_UNORM_INT_2_101010_EXT */, Encoding::absent, 1, 0},
    {0x10DF /* CL_UNORM_INT24 */, Encoding::unorm, 4, 0, {24}},
};

enum class Layout : std::uint8_t { plain, srgb, luminance, intensity, packed_yuv, planar_yuv };

struct ChannelOrder {
  cl_channel_order order;
  std::string_view channels;  ///< x is padding, and - only makes the border transparent
  unsigned sets;
  Layout layout = Layout::plain;
};

constexpr ChannelOrder channel_orders[] = {
    {CL_RGBA, "rgba", plain_types | packed_rgba_types},
    {CL_R, "r", plain_types},
    {CL_RG, "rg", plain_types},
    {CL_BGRA, "bgra", byte_types},
    {CL_A, "a", plain_types},
    {CL_RA, "ra", plain_types},
    {CL_RGB, "rgb", packed_rgb_types},
    {CL_ARGB, "argb", byte_types},
    {CL_ABGR, "abgr", byte_types},
    {CL_INTENSITY, "r", intensity_types, Layout::intensity},
    {CL_LUMINANCE, "r", intensity_types, Layout::luminance},
    // Oclgrind and the conformance suite give the x of these two no room.
    {CL_Rx, "r-", plain_types},
    {CL_RGx, "rg-", plain_types},
    {CL_RGBx, "rgbx", packed_rgb_types},
    {CL_DEPTH, "r", depth_types},
    {CL_sRGB, "rgb", srgb_types, Layout::srgb},
    {CL_sRGBx, "rgbx", srgb_types, Layout::srgb},
    {CL_sRGBA, "rgba", srgb_types, Layout::srgb},
    {CL_sBGRA, "bgra", srgb_types, Layout::srgb},
    {0x10BE /* CL_DEPTH_STENCIL */, "rx", 0},
    {0x410E /* CL_NV12_INTEL */, "gbr", 0, Layout::planar_yuv},
    // Here the x is the second element's Y.
    {0x4076 /* CL_YUYV_INTEL */, "gbxr", 0, Layout::packed_yuv},
    {0x4077 /* CL_UYVY_INTEL */, "bgrx", 0, Layout::packed_yuv},
    {0x4078 /* CL_YVYU_INTEL */, "grxb", 0, Layout::packed_yuv},
    {0x4079 /* CL_VYUY_INTEL */, "rgbx", 0, Layout::packed_yuv},
};

constexpr Channel channel_of(const ChannelOrder& order, const ChannelType& type,
                             std::size_t component) {
  if (type.is_packed()) {
    const std::uint8_t bits = type.bits[component];
    return bits == 0 ? Channel{} : Channel{type.encoding, 0, type.shifts[component], bits};
  }
  const bool is_alpha = component == 3;
  const bool repeats_red = component != 0 && (order.layout == Layout::intensity ||
                                              (order.layout == Layout::luminance && !is_alpha));
  const std::size_t position = repeats_red ? 0 : order.channels.find("rgba"[component]);
  if (position == std::string_view::npos) return {};
  const bool is_srgb = order.layout == Layout::srgb && type.type == CL_UNORM_INT8 && !is_alpha;
  const std::size_t offset = position * type.size;
  return {is_srgb ? Encoding::srgb : type.encoding, static_cast<std::uint8_t>(offset / 4),
          static_cast<std::uint8_t>(offset % 4 * 8), static_cast<std::uint8_t>(type.size * 8),
          repeats_red};
}

constexpr Scalar color_of(const ChannelOrder& order, const ChannelType& type) {
  if (type.encoding == Encoding::absent) return Scalar::none;
  if (order.layout == Layout::packed_yuv && type.type != CL_UNORM_INT8) return Scalar::none;
  if (type.encoding == Encoding::signed_int) return Scalar::i32;
  return type.encoding == Encoding::unsigned_int ? Scalar::u32 : Scalar::f32;
}

constexpr std::size_t channel_count(const ChannelOrder& order) {
  if (order.layout == Layout::planar_yuv) return 1;
  if (order.layout == Layout::packed_yuv) return 2;
  return std::min(order.channels.find('-'), order.channels.size());
}

constexpr PixelFormat format_of(const ChannelOrder& order, const ChannelType& type) {
  PixelFormat format;
  if (order.layout == Layout::planar_yuv && type.type != CL_UNORM_INT8) return format;
  for (std::size_t component = 0; component < format.channels.size(); ++component) {
    format.channels[component] = channel_of(order, type, component);
  }
  if (order.layout == Layout::packed_yuv) format.chroma = Chroma::packed;
  if (order.layout == Layout::planar_yuv) format.chroma = Chroma::planar;
  format.size =
      static_cast<std::uint8_t>(type.size * (type.is_packed() ? 1 : channel_count(order)));
  format.color = color_of(order, type);
  format.is_legal = (order.sets & type.sets) != 0;
  format.has_opaque_border = format.channels[3].encoding == Encoding::absent &&
                             order.channels.find_first_of("x-") == std::string_view::npos;
  return format;
}

/// The last row and the last column are for unknown codes.
constexpr auto formats = [] {
  std::array<std::array<PixelFormat, std::size(channel_types) + 1>, std::size(channel_orders) + 1>
      all{};
  for (std::size_t order = 0; order < std::size(channel_orders); ++order) {
    for (std::size_t type = 0; type < std::size(channel_types); ++type) {
      all[order][type] = format_of(channel_orders[order], channel_types[type]);
    }
  }
  return all;
}();

}  // namespace

const PixelFormat& pixel_format(std::uint32_t order, std::uint32_t type) {
  return formats[std::ranges::find(channel_orders, order, &ChannelOrder::order) - channel_orders]
                [std::ranges::find(channel_types, type, &ChannelType::type) - channel_types];
}

}  // namespace clpersona::mockicd::engine
