#include "mockicd/engine/images/surface.hpp"

#include <CL/cl.h>

#include <algorithm>

#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// A name comes before any other that it starts with. The depth types have no rows of their own.
constexpr ImageType image_types[] = {
    {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, true},
    {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false},
    {"image1d", CL_MEM_OBJECT_IMAGE1D, 1, false},
    {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true},
    {"image2d", CL_MEM_OBJECT_IMAGE2D, 2, false},
    {"image3d", CL_MEM_OBJECT_IMAGE3D, 3, false},
};

/// Only the mangled name of a function tells the type of its image.
const ImageType& image_type_of(const Call& call) {
  require(call.callee != nullptr);
  for (const ImageType& type : image_types) {
    if (call.callee->symbol.find(format("ocl_{}", type.name)) != std::string::npos) return type;
  }
  throw Unmodelled{};
}

std::string_view color_name(Scalar color) {
  if (color == Scalar::f32) return "floating-point values";
  return color == Scalar::i32 ? "signed integers" : "unsigned integers";
}

}  // namespace

ImageAccess ImageAccess::of(const Call& call, Type color) {
  const char letter = call.name.back();
  const Scalar scalar = call.name.ends_with("ui") ? Scalar::u32
                        : letter == 'i'           ? Scalar::i32
                                                  : Scalar::f32;
  require(!color.is_pointer() && (color.count == 1 || color.count == 4) &&
          size_of(color.scalar) == (letter == 'h' ? 2 : 4) &&
          is_floating(color.scalar) == is_floating(scalar));
  return {&image_type_of(call), scalar};
}

Value used_coordinates(const ImageType& type, const Value& coordinates) {
  require(size_of(coordinates.scalar()) == 4 && coordinates.count() >= type.coordinate_count());
  std::vector<Value> used;
  for (std::size_t index = 0; index < type.coordinate_count(); ++index) {
    used.push_back(coordinates[index]);
  }
  return Value::of(used);
}

const Image* image_operand(const Step& step, const Batch& batch, std::uint32_t lane) {
  const Region& region = batch.region_of(step, 0, lane);
  if (region.image == nullptr) {
    batch.report(step, lane, Problem::image_misuse, region.name, [&] {
      return format("uses {} as an image", region.name.empty() ? "a null object" : region.name);
    });
  }
  return region.image;
}

std::optional<Surface> Surface::open(const Step& step, const Batch& batch, const Mask& lanes,
                                     Access kind) {
  const Image* image = image_operand(step, batch, lanes.lowest());
  if (image == nullptr) return std::nullopt;
  const auto access = step.unpack<ImageAccess>();
  const Surface surface(step, batch, lanes, kind, batch.region_of(step, 0, lanes.lowest()));
  if (image->type != access.type->object_type) {
    surface.report_misuse(format("as an {}_t, but it is another type of image", access.type->name));
    return std::nullopt;
  }
  if (surface.pixels.color == Scalar::none) {
    throw Unmodelled{"image-format",
                     format("an image with the channel order {:#x} and data type {:#x}",
                            image->channel_order, image->channel_type)};
  }
  if (surface.pixels.color != access.color) {
    surface.report_misuse(format("as {}, but its channels hold {}", color_name(access.color),
                                 color_name(surface.pixels.color)));
  }
  return surface;
}

Surface::Surface(const Step& step, const Batch& batch, const Mask& lanes, Access kind,
                 const Region& region)
    : pixels(pixel_format(region.image->channel_order, region.image->channel_type)),
      step_(step),
      batch_(batch),
      region_(region),
      lanes_(lanes),
      kind_(kind),
      access_size_(pixels.chroma == Chroma::packed ? 2U * pixels.size : pixels.size) {
  const Image& image = *region.image;
  for (std::size_t axis = 0; axis < image.size.size(); ++axis) {
    layout_.size[axis] =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(image.size[axis], INT32_MAX));
  }
  layout_.x_mask = pixels.chroma == Chroma::packed ? ~1U : ~0U;
  layout_.element_size = pixels.size;
  layout_.row_pitch = image.row_pitch;
  layout_.slice_pitch = image.slice_pitch;

  // Some drivers accept an image that is larger than its buffer. Below 4 GiB, no product overflows.
  const auto [width, height, depth] = layout_.size;
  const std::uint64_t last = layout_.offset_of(width - 1, height - 1, depth - 1);
  const bool fits = std::max(image.row_pitch, image.slice_pitch) <= UINT32_MAX &&
                    last < region.size && access_size_ <= region.size - last;
  needs_checks_ =
      !fits || batch.group->races != nullptr || (kind == Access::write && !region.is_writable);
}

void Surface::check_each(const LaneArray<std::uint64_t>& offsets,
                         LaneArray<std::byte*>& elements) const {
  for (const std::uint32_t lane : lanes_) {
    elements[lane] = offsets[lane] == Layout::outside
                         ? nullptr
                         : batch_.access(step_, lane, region_, region_.address + offsets[lane],
                                         access_size_, kind_);
  }
}

void Surface::add_planar_chroma(const Indices& indices, LaneArray<std::uint32_t>& lumas) const {
  for (const std::uint32_t lane : lanes_) {
    const std::uint32_t x = indices[0][lane];
    const std::uint32_t y = indices[1][lane];
    if (layout_.offset_of(x, y, 0) == Layout::outside) continue;
    const std::uint64_t offset = (layout_.size[1] + y / 2) * layout_.row_pitch + (x & ~1U);
    std::uint16_t chroma = 0;
    if (const std::byte* place = batch_.access(step_, lane, region_, region_.address + offset,
                                               sizeof chroma, Access::read)) {
      std::memcpy(&chroma, place, sizeof chroma);
    }
    lumas[lane] |= std::uint32_t{chroma} << 8;
  }
}

void Surface::report_outside(const Indices& indices) const {
  const ImageType& type = *step_.unpack<ImageAccess>().type;
  for (const std::uint32_t lane : lanes_) {
    if (layout_.offset_of(indices[0][lane], indices[1][lane], indices[2][lane]) !=
        Layout::outside) {
      continue;
    }
    return batch_.report(step_, lane, out_of_bounds(kind_ != Access::read), region_.name, [&] {
      std::string place;
      std::string extent;
      for (std::size_t coordinate = 0; coordinate < type.coordinate_count(); ++coordinate) {
        const std::size_t axis = type.axis_of(coordinate);
        place += format("{}{}", coordinate == 0 ? "" : ", ", indices[axis][lane]);
        extent += format("{}{}", coordinate == 0 ? "" : " x ", size(axis));
      }
      return format("{} element ({}) of {}, an image of {} elements", verb(), place, region_.name,
                    extent);
    });
  }
}

void Surface::report_misuse(std::string_view how) const {
  batch_.report(step_, lanes_.lowest(), Problem::image_misuse, region_.name,
                [&] { return format("{} {} {}", verb(), region_.name, how); });
}

}  // namespace clpersona::mockicd::engine
