#pragma once

// How each image format stores an element. The runtime's fills and sizes use this too.

#include <array>

#include "mockicd/engine/code/type.hpp"

namespace clpersona::mockicd::engine {

enum class Encoding : std::uint8_t {
  absent,
  unorm,
  snorm,
  srgb,
  signed_int,
  unsigned_int,
  half,
  single,
};

/// Where one component of a colour is stored. It lies within one of the element's 32-bit words.
struct Channel {
  Encoding encoding = Encoding::absent;
  std::uint8_t word = 0;
  std::uint8_t shift = 0;
  std::uint8_t bits = 0;
  bool repeats_red = false;  ///< as in a luminance or an intensity; a write ignores it
};

/// How the elements of a YUV image share their U and V, which a kernel sees as blue and red.
enum class Chroma : std::uint8_t {
  none,
  packed,  ///< in pairs; the channels describe the first of the two
  planar,  ///< in squares; the channels describe an element's Y, followed by its U and V
};

struct PixelFormat {
  std::array<Channel, 4> channels;  ///< red, green, blue and alpha
  std::uint8_t size = 0;            ///< of an element, in bytes; 0 if the format is unknown
  /// The type of a colour's components: f32, i32 or u32. None if their storage is unknown.
  Scalar color = Scalar::none;
  bool is_legal = false;  ///< the specification allows this combination of order and data type
  bool has_opaque_border = false;
  Chroma chroma = Chroma::none;
};

/// The arguments are a cl_channel_order and a cl_channel_type, or any other numbers.
const PixelFormat& pixel_format(std::uint32_t order, std::uint32_t type);

}  // namespace clpersona::mockicd::engine
