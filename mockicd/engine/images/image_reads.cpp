// read_imagef and its relatives. Each stage is a loop over all lanes that has no decision left in
// it.

#include "mockicd/engine/core/emitter.hpp"
#include "mockicd/engine/images/channel_conversion.hpp"
#include "mockicd/engine/images/linear_filter.hpp"

namespace clpersona::mockicd::engine {
namespace {

// The image's two registers come first.
constexpr std::size_t sampler_operand = 2;
constexpr std::size_t first_coordinate = 3;

/// Reports a sampler that is undefined for this read, and returns the closest one that is not.
Sampler usable_sampler(Sampler sampler, const ImageAccess& access, const Surface& surface) {
  if (!access.has_float_coordinates && (sampler.is_linear || sampler.is_normalized)) {
    surface.report_misuse(sampler.is_linear
                              ? "with integer coordinates and CLK_FILTER_LINEAR"
                              : "with integer coordinates and CLK_NORMALIZED_COORDS_TRUE");
    sampler.is_linear = sampler.is_normalized = false;
  }
  if (sampler.is_linear && surface.pixels.color != Scalar::f32) {
    surface.report_misuse("with CLK_FILTER_LINEAR, but its channels hold integers");
    sampler.is_linear = false;
  }
  if (sampler.is_linear && surface.pixels.chroma == Chroma::planar) {
    throw Unmodelled{"yuv-linear-filter", "CLK_FILTER_LINEAR on a planar YUV image"};
  }
  // These matter only outside the image, where they are undefined.
  if ((sampler.repeats() && !sampler.is_normalized) ||
      (sampler.addressing == Addressing::clamp && surface.pixels.chroma != Chroma::none)) {
    sampler.addressing = Addressing::none;
  }
  return sampler;
}

/// A null element is all zeros.
void gather(std::size_t element_size, std::size_t width, const LaneArray<std::byte*>& elements,
            LaneWords& words) {
  static constexpr std::byte zeros[16] = {};
  with_element_size(element_size, [&]<std::size_t size>(std::integral_constant<std::size_t, size>) {
    for (std::size_t lane = 0; lane < width; ++lane) {
      const std::byte* element = elements[lane] != nullptr ? elements[lane] : zeros;
#pragma GCC unroll 4
      for (std::size_t offset = 0; offset < size; offset += 4) {
        std::uint32_t word = 0;
        std::memcpy(&word, element + offset, std::min<std::size_t>(4, size - offset));
        words[offset / 4][lane] = word;
      }
    }
  });
}

/// Moves the second Y of each pair into the place of the first, for the lanes that want it.
void choose_luma(const Channel luma, std::size_t width, const std::int32_t* x,
                 LaneArray<std::uint32_t>& pairs) {
  const std::uint32_t mask = 0xFFU << luma.shift;
  for (std::size_t lane = 0; lane < width; ++lane) {
    if (x[lane] % 2 != 0) pairs[lane] = (pairs[lane] & ~mask) | (pairs[lane] >> 16 & mask);
  }
}

void fetch(const Surface& surface, const Indices& indices, bool has_border, std::size_t width,
           LaneWords& color) {
  const PixelFormat& pixels = surface.pixels;
  LaneArray<std::byte*> elements;
  if (surface.locate(indices, elements) && !has_border) surface.report_outside(indices);
  LaneWords words;
  gather(pixels.chroma == Chroma::packed ? 4 : pixels.size, width, elements, words);
  if (pixels.chroma == Chroma::packed) choose_luma(pixels.channels[1], width, indices[0], words[0]);
  if (pixels.chroma == Chroma::planar) surface.add_planar_chroma(indices, words[0]);
  for (std::size_t component = 0; component < color.size(); ++component) {
    const Channel channel = pixels.channels[component];
    if (channel.encoding == Encoding::absent) {
      std::fill_n(color[component].begin(), width, 0);
    } else {
      decode_channel(channel, width, words[channel.word].data(), color[component].data());
    }
  }
  if (pixels.channels[3].encoding != Encoding::absent) return;
  const std::uint32_t one = pixels.color == Scalar::f32 ? to_word(1.0F) : 1;
  const std::uint32_t outside = has_border && pixels.has_opaque_border ? one : 0;
  for (std::size_t lane = 0; lane < width; ++lane) {
    color[3][lane] = elements[lane] != nullptr ? one : outside;
  }
}

void sample(const Step& step, const Batch& batch, const Surface& surface, Sampler given,
            LaneWords& color) {
  const auto access = step.unpack<ImageAccess>();
  const ImageType& type = *access.type;
  const Sampler sampler = usable_sampler(given, access, surface);
  const std::size_t width = in_whole_chunks(batch.width);

  std::array<SampledAxis, 3> axes;
  Indices indices{unused_axis.data(), unused_axis.data(), unused_axis.data()};
  for (std::size_t coordinate = 0; coordinate < type.coordinate_count(); ++coordinate) {
    const std::size_t axis = type.axis_of(coordinate);
    const bool is_layer = coordinate == type.dimensions && access.has_sampler;
    const auto* values = batch.lanes<std::uint32_t>(step.operand(first_coordinate + coordinate));
    if (!access.has_float_coordinates) {
      axes[axis].sample_integers(is_layer ? Addressing::clamp_to_edge : sampler.addressing,
                                 surface.size(axis), width, values);
    } else if (is_layer) {
      axes[axis].sample_layer(surface.size(axis), width, values);
    } else {
      axes[axis].sample_floats(sampler, surface.size(axis), width, values);
    }
    indices[axis] = axes[axis].first.data();
  }

  const std::span filtered(axes.data(), sampler.is_linear ? type.dimensions : 0);
  const bool is_coarse =
      sampler.is_linear && batch.group->settings.open_results.filters_with_8_bit_weights;
  CoarseFilter coarse(filtered.first(is_coarse ? filtered.size() : 0), surface.pixels, width);
  LaneWords element;
  for (std::size_t corner = 0; corner < 1U << filtered.size(); ++corner) {
    for (std::size_t axis = 0; axis < filtered.size(); ++axis) {
      indices[axis] = ((corner >> axis & 1) != 0 ? axes[axis].second : axes[axis].first).data();
    }
    fetch(surface, indices, sampler.addressing == Addressing::clamp, width,
          sampler.is_linear ? element : color);
    if (is_coarse) {
      coarse.add_corner(corner, element);
    } else if (sampler.is_linear) {
      add_corner(filtered, corner, width, element, color);
    }
  }
  if (is_coarse) coarse.finish(color);
}

void read_lanes(const Step& step, Batch& batch) {
  for (Mask rest = batch.active; !rest.empty();) {
    const Mask lanes =
        lanes_alike<std::uint64_t>(batch, step.operand(sampler_operand),
                                   lanes_alike<std::uint32_t>(batch, step.operand(1), rest));
    rest = rest - lanes;
    LaneWords color;
    if (const auto surface = Surface::open(step, batch, lanes, Access::read)) {
      const auto bits = batch.get<std::uint64_t>(step.operand(sampler_operand), lanes.lowest());
      sample(step, batch, *surface, Sampler::from_bits(bits), color);
    } else {
      color = {};
    }
    for (std::size_t component = 0; component < step.result_count; ++component) {
      auto* result = batch.lanes<std::uint32_t>(step.result(component));
      if (lanes == batch.active) {
        std::copy_n(color[component].begin(), batch.width, result);
      } else {
        for (const std::uint32_t lane : lanes) result[lane] = color[component][lane];
      }
    }
  }
}

Value read_image(Emitter& emit, const Call& call) {
  ImageAccess access = ImageAccess::of(call, call.result);
  access.has_sampler = call[1].type.is_pointer();
  if (call.size() > (access.has_sampler ? 3 : 2)) {
    throw Unmodelled{std::string(call.name),
                     std::string(call.name) +
                         (access.has_sampler ? " with a mip level" : " on a multi-sample image")};
  }
  require(call.size() == (access.has_sampler ? 3 : 2));
  const Value coordinates = used_coordinates(*access.type, call.arguments.back());
  access.has_float_coordinates = is_floating(coordinates.scalar());
  require(access.has_sampler || !access.has_float_coordinates);
  const Value sampler = access.has_sampler ? call[1].address() : emit.constant(std::uint64_t{0});
  const Value color = emit.step(vectorised<read_lanes>(), {access.color, call.result.count},
                                {call.pointer(0), sampler, coordinates}, Step::pack(access));
  return call.result.scalar == Scalar::f16 ? emit.cast(color, Scalar::f16) : color;
}

}  // namespace

BuiltinTable image_read_builtins() {
  static constexpr Builtin table[] = {
      {"read_imagef", read_image},
      {"read_imageh", read_image},
      {"read_imagei", read_image},
      {"read_imageui", read_image},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
