#pragma once

// An image as one step sees it, and where its elements are.

#include "mockicd/engine/core/value.hpp"
#include "mockicd/engine/images/pixel_format.hpp"

namespace clpersona::mockicd::engine {

template <class T>
using LaneArray = std::array<T, max_lanes>;

/// The four components of each lane's colour, or the words of its element.
using LaneWords = std::array<LaneArray<std::uint32_t>, 4>;

/// One of OpenCL C's image types.
struct ImageType {
  std::size_t coordinate_count() const { return dimensions + (is_array ? 1 : 0); }
  /// The index in Image::size of a coordinate.
  std::size_t axis_of(std::size_t coordinate) const {
    return coordinate < dimensions ? coordinate : 2;
  }

  std::string_view name;
  std::uint32_t object_type;  ///< a cl_mem_object_type
  std::size_t dimensions;
  bool is_array;
};

/// What the kernel's source says about a read or a write.
struct ImageAccess {
  /// `color` is the type of the colour that the function takes or returns.
  static ImageAccess of(const Call& call, Type color);

  const ImageType* type = nullptr;
  Scalar color = Scalar::none;  ///< f32, i32 or u32
  bool has_sampler = false;
  bool has_float_coordinates = false;
};

/// Those of a vector's components that are coordinates in this type of image.
Value used_coordinates(const ImageType& type, const Value& coordinates);

/// Those of `lanes` that have the same value in a register as the lowest of them.
template <class T>
Mask lanes_alike(const Batch& batch, Slot slot, const Mask& lanes) {
  const T* values = batch.lanes<T>(slot);
  const T first = values[lanes.lowest()];
  const std::size_t width = in_whole_chunks(batch.width);
  T differences = 0;
  for (std::size_t lane = 0; lane < width; ++lane) differences |= values[lane] ^ first;
  if (differences == 0) return lanes;
  Mask alike;
  for (const std::uint32_t lane : lanes) {
    if (values[lane] == first) alike = alike | Mask::range(lane, lane + 1);
  }
  return alike;
}

/// The image that is a step's first operand. If it is none, that is reported and the result is
/// null.
const Image* image_operand(const Step& step, const Batch& batch, std::uint32_t lane);

/// For each axis of an image, each lane's index.
using Indices = std::array<const std::int32_t*, 3>;
inline constexpr LaneArray<std::int32_t> unused_axis{};

/// The image that is the first operand of a step, for some lanes that all have the same one.
class Surface {
 public:
  /// Reports an image that does not suit the step's ImageAccess. The result is empty if it is not
  /// even of the right type.
  static std::optional<Surface> open(const Step& step, const Batch& batch, const Mask& lanes,
                                     Access kind);

  /// The host's address of each lane's element, or of its pair in a packed YUV image. It is null
  /// outside the image, and for other lanes. Returns whether any of all the lanes is outside.
  bool locate(const Indices& indices, LaneArray<std::byte*>& elements) const {
    const std::int32_t* __restrict x = indices[0];
    const std::int32_t* __restrict y = indices[1];
    const std::int32_t* __restrict z = indices[2];
    const Layout layout = layout_;
    const std::size_t width = in_whole_chunks(batch_.width);
    LaneArray<std::uint64_t> offsets;
    std::uint64_t all_offsets = 0;
    for (std::size_t lane = 0; lane < width; ++lane) {
      offsets[lane] = layout.offset_of(x[lane], y[lane], z[lane]);
    }
    for (std::size_t lane = 0; lane < width; ++lane) all_offsets |= offsets[lane];
    if (needs_checks_) {
      check_each(offsets, elements);
    } else {
      std::byte* const host = region_.host;
      for (std::size_t lane = 0; lane < width; ++lane) {
        elements[lane] = offsets[lane] == Layout::outside ? nullptr : host + offsets[lane];
      }
    }
    for (const std::uint32_t lane : Mask::first(batch_.width) - lanes_) elements[lane] = nullptr;
    return all_offsets == Layout::outside;
  }

  /// Puts each element's U and V into the two bytes above its Y.
  void add_planar_chroma(const Indices& indices, LaneArray<std::uint32_t>& lumas) const;

  /// Reports the first lane whose indices are outside the image, if there is one.
  void report_outside(const Indices& indices) const;
  /// Reports something else that is undefined. `how` follows "reads" and the name of the image.
  void report_misuse(std::string_view how) const;

  std::int32_t size(std::size_t axis) const {
    return static_cast<std::int32_t>(layout_.size[axis]);
  }

  const PixelFormat& pixels;

 private:
  struct Layout {
    static constexpr std::uint64_t outside = ~0ULL;

    std::uint64_t offset_of(std::uint32_t x, std::uint32_t y, std::uint32_t z) const {
      const std::uint64_t offset =
          std::uint64_t{x & x_mask} * element_size + y * row_pitch + z * slice_pitch;
      const int is_outside = int{x >= size[0]} | int{y >= size[1]} | int{z >= size[2]};
      return offset | -static_cast<std::uint64_t>(is_outside);
    }

    std::array<std::uint32_t, 3> size;
    std::uint32_t x_mask;
    std::uint32_t element_size;
    std::uint64_t row_pitch;
    std::uint64_t slice_pitch;
  };

  Surface(const Step& step, const Batch& batch, const Mask& lanes, Access kind,
          const Region& region);

  void check_each(const LaneArray<std::uint64_t>& offsets, LaneArray<std::byte*>& elements) const;
  std::string_view verb() const { return kind_ == Access::read ? "reads" : "writes"; }

  const Step& step_;
  const Batch& batch_;
  const Region& region_;
  Mask lanes_;
  Access kind_;
  Layout layout_{};
  std::uint32_t access_size_ = 0;
  bool needs_checks_ = true;  ///< being inside the image is not enough to allow an access
};

/// Calls `visit` with an element's size as a constant.
template <class Visit>
void with_element_size(std::size_t size, const Visit& visit) {
  [&]<std::size_t... sizes>(std::index_sequence<sizes...>) {
    ((size == sizes ? visit(std::integral_constant<std::size_t, sizes>()) : void()), ...);
  }
  (std::index_sequence<1, 2, 3, 4, 6, 8, 12, 16>());
}

}  // namespace clpersona::mockicd::engine
