// Random sequences of memory commands must leave the same bytes on a persona as on PoCL.

#include <rapidcheck.h>

#include <cstring>
#include <numeric>
#include <random>

#include "tests/runtime/session.hpp"

namespace {

using Bytes = std::vector<unsigned char>;
using Triple = std::array<size_t, 3>;

constexpr size_t buffer_bytes = 4096;
constexpr size_t pixel_bytes = 4;

struct Target {
  cl_mem memory;
  Triple size;  ///< a buffer's is {bytes, 1, 1}
  size_t root;  ///< the same for objects that share bytes
};

struct Box {
  Triple origin;
  Triple region;
};

/// The objects of one driver. A command's arguments depend only on its seed.
class Playground : Session {
 public:
  explicit Playground(cl_platform_id chosen) : Session(chosen), source_(2 * buffer_bytes) {
    std::iota(source_.begin(), source_.end(), 0);
    host_ = source_;
    buffers_ = {{buffer(buffer_bytes, CL_MEM_COPY_HOST_PTR, source_.data()), {buffer_bytes}, 0},
                {buffer(buffer_bytes, CL_MEM_USE_HOST_PTR, host_.data()), {buffer_bytes}, 1}};
    for (const size_t root : {0, 1}) {
      const cl_buffer_region region{1024, 2048};
      cl_mem part = keep(clCreateSubBuffer(buffers_[root].memory, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                           &region, &code));
      buffers_.push_back({part, {region.size}, root});
    }
    add_image({CL_MEM_OBJECT_IMAGE1D, 20}, {20, 1, 1});
    add_image({CL_MEM_OBJECT_IMAGE2D, 9, 7}, {9, 7, 1});
    add_image({CL_MEM_OBJECT_IMAGE3D, 6, 5, 4}, {6, 5, 4});
    add_image({CL_MEM_OBJECT_IMAGE2D_ARRAY, 5, 6, 0, 3}, {5, 6, 3});
  }

  /// All that the commands read, and then every object's bytes.
  Bytes play(const std::vector<unsigned>& seeds) {
    constexpr std::array commands{
        &Playground::write,      &Playground::fill,        &Playground::copy,
        &Playground::map,        &Playground::write_rect,  &Playground::read_rect,
        &Playground::copy_rect,  &Playground::write_image, &Playground::fill_image,
        &Playground::copy_image, &Playground::map_image,   &Playground::copy_image_and_buffer};
    for (const unsigned seed : seeds) {
      random_.seed(seed);
      OK((this->*commands.at(below(commands.size())))());
    }
    for (const Target& each : buffers_) {
      OK(clEnqueueReadBuffer(queue, each.memory, CL_TRUE, 0, each.size[0], room(each.size[0]), 0,
                             nullptr, nullptr));
    }
    for (const Target& each : images_) {
      OK(clEnqueueReadImage(queue, each.memory, CL_TRUE, Triple{}.data(), each.size.data(), 0, 0,
                            room(buffer_bytes), 0, nullptr, nullptr));
    }
    return seen_;
  }

 private:
  void add_image(const cl_image_desc& description, const Triple& size) {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    images_.push_back({keep(clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &description,
                                          source_.data(), &code)),
                       size, images_.size()});
  }

  size_t below(size_t bound) { return random_() % bound; }
  const unsigned char* data() { return &source_[below(256)]; }
  unsigned char* room(size_t size) { return &*seen_.insert(seen_.end(), size, 0); }
  const Target& any(const std::vector<Target>& all) { return all[below(all.size())]; }

  std::pair<Target, Target> two(const std::vector<Target>& all) {
    const Target& first = any(all);
    const Target* second = &first;
    while (second->root == first.root) second = &any(all);
    return {first, *second};
  }

  Box box_within(const Triple& size) {
    Box box{};
    for (size_t axis = 0; axis < 3; ++axis) {
      box.origin.at(axis) = below(std::max<size_t>(size.at(axis), 1));
      box.region.at(axis) = 1 + below(std::max<size_t>(size.at(axis), 1) - box.origin.at(axis));
    }
    return box;
  }

  cl_int write() {
    const Target& to = any(buffers_);
    const Box box = box_within(to.size);
    return clEnqueueWriteBuffer(queue, to.memory, CL_FALSE, box.origin[0], box.region[0], data(), 0,
                                nullptr, nullptr);
  }

  cl_int fill() {
    const Target& to = any(buffers_);
    const size_t unit = size_t{1} << below(8);
    const Box box = box_within({to.size[0] / unit});
    return clEnqueueFillBuffer(queue, to.memory, data(), unit, box.origin[0] * unit,
                               box.region[0] * unit, 0, nullptr, nullptr);
  }

  cl_int copy() {
    const auto [from, to] = two(buffers_);
    const size_t start = below(1024);
    const Box box = box_within({1024});
    return clEnqueueCopyBuffer(queue, from.memory, to.memory, start, box.origin[0], box.region[0],
                               0, nullptr, nullptr);
  }

  cl_int map() {
    const Target& target = any(buffers_);
    const Box box = box_within(target.size);
    void* mapped = clEnqueueMapBuffer(queue, target.memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                      box.origin[0], box.region[0], 0, nullptr, nullptr, &code);
    OK(code);
    std::memcpy(room(box.region[0]), mapped, box.region[0]);
    std::memcpy(mapped, data(), box.region[0] / 2);
    return clEnqueueUnmapMemObject(queue, target.memory, mapped, 0, nullptr, nullptr);
  }

  cl_int write_rect() {
    const Target& to = any(buffers_);
    const Box box = box_within({32, 8, 4});
    return clEnqueueWriteBufferRect(queue, to.memory, CL_FALSE, box.origin.data(),
                                    Triple{1, 1, 0}.data(), box.region.data(), 40, 400, 48, 480,
                                    data(), 0, nullptr, nullptr);
  }

  cl_int read_rect() {
    const Target& from = any(buffers_);
    const Box box = box_within({32, 8, 4});
    return clEnqueueReadBufferRect(queue, from.memory, CL_TRUE, box.origin.data(), Triple{}.data(),
                                   box.region.data(), 32, 256, 0, 0, room(1024), 0, nullptr,
                                   nullptr);
  }

  cl_int copy_rect() {
    // PoCL 3.1 crashes when it copies a rectangle of a sub-buffer.
    const auto [from, to] = two({buffers_[0], buffers_[1]});
    const Box box = box_within({32, 8, 4});
    return clEnqueueCopyBufferRect(queue, from.memory, to.memory, box.origin.data(),
                                   Triple{3, 1, 0}.data(), box.region.data(), 32, 256, 40, 400, 0,
                                   nullptr, nullptr);
  }

  cl_int write_image() {
    const Target& to = any(images_);
    const Box box = box_within(to.size);
    return clEnqueueWriteImage(queue, to.memory, CL_FALSE, box.origin.data(), box.region.data(), 96,
                               0, data(), 0, nullptr, nullptr);
  }

  cl_int fill_image() {
    const Target& to = any(images_);
    const Box box = box_within(to.size);
    std::array<cl_uint, 4> color{};
    for (cl_uint& channel : color) channel = static_cast<cl_uint>(below(300));
    return clEnqueueFillImage(queue, to.memory, color.data(), box.origin.data(), box.region.data(),
                              0, nullptr, nullptr);
  }

  cl_int copy_image() {
    const auto [from, to] = two(images_);
    Triple common{};
    for (size_t axis = 0; axis < 3; ++axis) {
      common.at(axis) = std::min(from.size.at(axis), to.size.at(axis));
    }
    const Box box = box_within(common);
    return clEnqueueCopyImage(queue, from.memory, to.memory, box.origin.data(), Triple{}.data(),
                              box.region.data(), 0, nullptr, nullptr);
  }

  cl_int map_image() {
    const Target& target = any(images_);
    const Box box = box_within(target.size);
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
    auto* mapped = static_cast<unsigned char*>(clEnqueueMapImage(
        queue, target.memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, box.origin.data(),
        box.region.data(), &row_pitch, &slice_pitch, 0, nullptr, nullptr, &code));
    OK(code);
    unsigned char* last_row =
        mapped + (box.region[1] - 1) * row_pitch + (box.region[2] - 1) * slice_pitch;
    std::memcpy(room(box.region[0] * pixel_bytes), last_row, box.region[0] * pixel_bytes);
    std::memcpy(last_row, data(), pixel_bytes);
    return clEnqueueUnmapMemObject(queue, target.memory, mapped, 0, nullptr, nullptr);
  }

  cl_int copy_image_and_buffer() {
    const Target& image = any(images_);
    const Target& plain = buffers_[below(2)];
    const Box box = box_within(image.size);
    const size_t offset = below(256) * pixel_bytes;
    return below(2) == 0
               ? clEnqueueCopyImageToBuffer(queue, image.memory, plain.memory, box.origin.data(),
                                            box.region.data(), offset, 0, nullptr, nullptr)
               : clEnqueueCopyBufferToImage(queue, plain.memory, image.memory, offset,
                                            box.origin.data(), box.region.data(), 0, nullptr,
                                            nullptr);
  }

  Bytes source_;
  Bytes host_;
  Bytes seen_;
  std::vector<Target> buffers_;
  std::vector<Target> images_;
  std::mt19937 random_;
};

}  // namespace

TEST_CASE("Memory commands leave the bytes that they leave on PoCL", "[like-pocl]") {
  std::array<cl_platform_id, 2> platforms{};
  cl_uint count = 0;
  OK(clGetPlatformIDs(2, platforms.data(), &count));
  REQUIRE(count == 2);
  const Session keeps_pocl_started[] = {Session(platforms[0]), Session(platforms[1])};
  CHECK(rc::check([&](const std::vector<unsigned>& seeds) {
    const bool same = Playground(platforms[0]).play(seeds) == Playground(platforms[1]).play(seeds);
    RC_ASSERT(same);
  }));
}
