// How a device rounds when it filters and writes images.

#include <cmath>

#include "recorder/probes/results/observation.hpp"

namespace clpersona::recorder {
namespace {

cl_kernel image_kernel(ProbeContext& probe, const char* source) {
  require(probe.device_value(CL_DEVICE_IMAGE_SUPPORT) != 0);
  return observing_kernel(probe, source);
}

/// Makes a new RGBA image the kernel's second argument.
cl_mem pass_image(ProbeContext& probe, cl_kernel kernel, cl_mem_flags access, cl_channel_type type,
                  std::size_t width, std::size_t height, void* pixels) {
  cl_mem image = probe.create([&] {
    const cl_image_format image_format{CL_RGBA, type};
    return probe.cl.clCreateImage2D(probe.context(), access | CL_MEM_COPY_HOST_PTR, &image_format,
                                    width, height, 0, pixels, &probe.errcode);
  });
  probe.set_up([&] { return probe.cl.clSetKernelArg(kernel, 1, sizeof(cl_mem), &image); });
  return image;
}

constexpr const char* filter_source = R"(
kernel void k(global ulong* data, read_only image2d_t image) {
  const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  global ulong* own = data + get_global_id(0);
  *own = as_uint(read_imagef(image, linear, (float2)(*own & 1023, *own >> 10) / 1024 + 0.5f).x);
})";

std::string probe_linear_filter(ProbeContext& probe, KernelFact fact) {
  cl_kernel kernel = image_kernel(probe, filter_source);
  // Only the last of the four pixels is not 0, so a result is its weight.
  float pixels[16] = {};
  pixels[12] = 1;
  pass_image(probe, kernel, CL_MEM_READ_ONLY, CL_FLOAT, 2, 2, pixels);

  // Each holds two fractions in units of 1/1024.
  Numbers positions(32);
  for (std::size_t index = 0; index < positions.size(); ++index) {
    positions[index] = (index + 1) * 0x9E377 % (1 << 20);
  }
  const Numbers weights =
      observe(probe, kernel, positions, 1, Size3(positions.size(), 1, 1), Size3(1, 1, 1));
  return explaining_value(fact, [&](std::string_view value) {
    const auto rounded = [&](float weight) {
      return value == "exact" ? weight : std::floor(weight * 256 + 0.5F) / 256;
    };
    return std::ranges::equal(
        positions, weights, [&](std::uint64_t position, std::uint64_t weight) {
          return weight == float_bits(rounded(rounded(static_cast<float>(position & 1023) / 1024) *
                                              rounded(static_cast<float>(position >> 10) / 1024)));
        });
  });
}

constexpr const char* writing_source = R"(
kernel void k(global ulong* data, write_only image2d_t image) {
  const int id = get_global_id(0);
  write_imagef(image, (int2)(id, 0), (float4)(as_float((uint)data[id])));
})";

/// Whether an image whose channels have the type Stored gets what `predict` makes of some numbers
/// between 1/2 and 1.
template <class Stored>
bool writes_as(ProbeContext& probe, cl_channel_type type,
               const std::function<double(float)>& predict) {
  constexpr std::size_t count = 256;
  Numbers numbers(count);
  for (std::size_t index = 0; index < count; ++index) {
    // With 16 digits, a number's product with 255 is exact.
    numbers[index] = float_bits(0.5F) | (index * 0x4F1B % 0x8000) << 8;
  }
  cl_kernel kernel = image_kernel(probe, writing_source);
  std::vector<std::array<Stored, 4>> pixels(count);
  cl_mem image = pass_image(probe, kernel, CL_MEM_WRITE_ONLY, type, count, 1, pixels.data());
  observe(probe, kernel, numbers, 1, Size3(count, 1, 1), Size3(1, 1, 1));
  probe.set_up([&] {
    return probe.cl.clEnqueueReadImage(probe.queue(), image, CL_TRUE, Size3(0, 0, 0),
                                       Size3(count, 1, 1), 0, 0, pixels.data(), 0, nullptr,
                                       nullptr);
  });
  return std::ranges::equal(numbers, pixels, [&](std::uint64_t bits, const auto& pixel) {
    return pixel[0] == predict(float_of(bits));
  });
}

std::string probe_normalized_write(ProbeContext& probe, KernelFact fact) {
  return explaining_value(fact, [&](std::string_view value) {
    return writes_as<std::uint8_t>(probe, CL_UNORM_INT8, [&](double number) {
      if (value == "nearest_even") return std::rint(number * 255);
      return std::ceil(std::trunc(number * 4096) / 4096 * 255 - 0.5);
    });
  });
}

std::string probe_half_write(ProbeContext& probe, KernelFact fact) {
  return explaining_value(fact, [&](std::string_view value) {
    return writes_as<std::uint16_t>(probe, CL_HALF_FLOAT, [&](double number) {
      constexpr int bits_of_one_half = 0x3800;
      const double steps = (number - 0.5) * 2048;
      return bits_of_one_half + (value == "nearest_even" ? std::rint(steps) : std::trunc(steps));
    });
  });
}

}  // namespace

std::vector<Probe> image_result_probes() {
  return {
      {KernelFact::linear_filter, probe_linear_filter},
      {KernelFact::normalized_image_write, probe_normalized_write},
      {KernelFact::half_image_write, probe_half_write},
  };
}

}  // namespace clpersona::recorder
