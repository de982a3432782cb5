// write_imagef and its relatives.

#include "mockicd/engine/core/emitter.hpp"
#include "mockicd/engine/images/channel_conversion.hpp"
#include "mockicd/engine/images/write_rounding.hpp"

namespace clpersona::mockicd::engine {
namespace {

// The image's two registers come first.
constexpr std::size_t first_component = 2;
constexpr std::size_t first_target_coordinate = 6;

void scatter(std::size_t element_size, std::size_t width, const LaneWords& words,
             const LaneArray<std::byte*>& elements) {
  with_element_size(element_size, [&]<std::size_t size>(std::integral_constant<std::size_t, size>) {
    for (std::size_t lane = 0; lane < width; ++lane) {
      std::byte* const element = elements[lane];
      if (element == nullptr) continue;
#pragma GCC unroll 4
      for (std::size_t offset = 0; offset < size; offset += 4) {
        std::memcpy(element + offset, &words[offset / 4][lane],
                    std::min<std::size_t>(4, size - offset));
      }
    }
  });
}

void write_to(const Step& step, const Batch& batch, const Surface& surface) {
  const PixelFormat& pixels = surface.pixels;
  if (pixels.chroma != Chroma::none) throw Unmodelled{"yuv-image-write", "a write to a YUV image"};
  const ImageType& type = *step.unpack<ImageAccess>().type;
  const std::size_t width = in_whole_chunks(batch.width);

  Indices indices{unused_axis.data(), unused_axis.data(), unused_axis.data()};
  for (std::size_t coordinate = 0; coordinate < type.coordinate_count(); ++coordinate) {
    indices[type.axis_of(coordinate)] = reinterpret_cast<const std::int32_t*>(
        batch.lanes<std::int32_t>(step.operand(first_target_coordinate + coordinate)));
  }
  LaneArray<std::byte*> elements;
  if (surface.locate(indices, elements)) surface.report_outside(indices);

  LaneWords words;
  for (std::size_t word = 0; 4 * word < pixels.size; ++word) {
    std::fill_n(words[word].begin(), width, 0);
  }
  for (std::size_t component = 0; component < pixels.channels.size(); ++component) {
    const Channel channel = pixels.channels[component];
    const auto* given = batch.lanes<std::uint32_t>(step.operand(first_component + component));
    LaneArray<std::uint32_t> rounded;
    const bool is_rounded =
        round_as_device(batch.group->settings.open_results, channel, width, given, rounded);
    encode_channel(channel, width, is_rounded ? rounded.data() : given, words[channel.word].data());
  }
  scatter(pixels.size, width, words, elements);
}

void write_lanes(const Step& step, Batch& batch) {
  for (Mask rest = batch.active; !rest.empty();) {
    const Mask lanes = lanes_alike<std::uint32_t>(batch, step.operand(1), rest);
    rest = rest - lanes;
    if (const auto surface = Surface::open(step, batch, lanes, Access::write)) {
      write_to(step, batch, *surface);
    }
  }
}

Value write_image(Emitter& emit, const Call& call) {
  if (call.size() == 4)
    throw Unmodelled{"mip-levels", std::string(call.name) + " with a mip level"};
  require(call.size() == 3 && is_integer(call[1].scalar()));
  const ImageAccess access = ImageAccess::of(call, call[2].type);
  const Value color = call[2].scalar() == Scalar::f16 ? emit.cast(call[2], Scalar::f32) : call[2];
  emit.step(vectorised<write_lanes>(), {},
            {call.pointer(0), color[0], color[1], color[2], color[3],
             used_coordinates(*access.type, call[1])},
            Step::pack(access));
  return {};
}

}  // namespace

BuiltinTable image_write_builtins() {
  static constexpr Builtin table[] = {
      {"write_imagef", write_image},
      {"write_imageh", write_image},
      {"write_imagei", write_image},
      {"write_imageui", write_image},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
