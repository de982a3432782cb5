#include "calls.hpp"

#include <CL/cl.h>

#include <array>
#include <clpersona/testkit.hpp>
#include <cstdlib>

namespace {

constexpr const char* fuzzed_personas[] = {"nvidia-h100",   "intel-cpu",        "pocl",
                                           "amd-rx7900xtx", "minimum-embedded", "intel-iris-xe"};
constexpr std::size_t small_sizes[] = {0, 1, 2, 3, 4, 8, 16};
constexpr std::size_t any_sizes[] = {
    0, 1, 3, 4, 16, 64, 128, 1000, 1024, 4096, 65536, std::size_t{1} << 40, SIZE_MAX - 3, SIZE_MAX};
constexpr cl_image_format formats[] = {{CL_RGBA, CL_UNORM_INT8},
                                       {CL_R, CL_FLOAT},
                                       {CL_RGBA, CL_FLOAT},
                                       {CL_RGB, CL_UNORM_SHORT_565},
                                       {0, 0}};
constexpr const char* kernel_names[] = {"plain", "mixed", "none"};
constexpr const char* fuzzed_source =
    "kernel void plain(global int* x) {}\n"
    "kernel void mixed(global int* x, local int* y, int3 z, read_only image2d_t i, sampler_t s) {}";

class Player {
 public:
  explicit Player(std::string_view bytes) : rest_(bytes), persona_(one_of(fuzzed_personas)) {
    persona_.strict(byte() % 2 != 0);
    for (const char* name : kernel_names) persona_.stand_in(name, [](const clpersona_launch&) {});
    clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_ALL, 1, &device_, nullptr);
  }

  void play() {
    keep(clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr), clReleaseContext);
    constexpr void (Player::*moves[])() = {
        &Player::make,  &Player::make_image, &Player::transfer, &Player::transfer_box,
        &Player::order, &Player::use_kernel, &Player::ask,      &Player::let_go};
    while (!rest_.empty()) (this->*one_of(moves))();
    for (cl_event gate : gates_) {
      clSetUserEventStatus(gate, CL_COMPLETE);
      clReleaseEvent(gate);
    }
    for (const Kept& each : kept_) {
      if (each.release) each.release();
    }
    // Whatever the calls were, no object remains once all their handles are released.
    if (persona_.live_objects() != 0) std::abort();
  }

 private:
  struct Kept {
    void* handle;
    void* kind;  ///< its release function
    std::function<void()> release;
  };

  unsigned byte() {
    if (rest_.empty()) return 0;
    const auto value = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }

  template <class T, std::size_t count>
  T one_of(const T (&items)[count]) {
    return items[byte() % count];
  }

  std::size_t size() { return one_of(any_sizes); }
  std::size_t small() { return one_of(small_sizes); }
  cl_bool blocking() { return gates_.empty() ? byte() % 2 : 0; }
  std::array<std::size_t, 3> box() { return {small(), small(), small()}; }
  static char* host() {
    alignas(128) static char memory[1 << 20];
    return memory;
  }

  template <class Handle>
  void keep(Handle handle, cl_int (*release)(Handle)) {
    if (handle != nullptr)
      kept_.push_back({handle, reinterpret_cast<void*>(release), [=] { release(handle); }});
  }

  /// Usually a recent handle of the right type, possibly released; sometimes one of any type.
  template <class Handle>
  Handle pick(cl_int (*release)(Handle)) {
    const unsigned choice = byte();
    if (choice > 240) return static_cast<Handle>(kept_[choice % kept_.size()].handle);
    unsigned passed = choice % 4;
    void* found = nullptr;
    for (auto each = kept_.rbegin(); each != kept_.rend(); ++each) {
      if (each->kind != reinterpret_cast<void*>(release)) continue;
      found = each->handle;
      if (passed-- == 0) break;
    }
    return static_cast<Handle>(found);
  }

  cl_context context() { return pick(clReleaseContext); }
  cl_mem memory() { return pick(clReleaseMemObject); }

  /// Gives an enqueue function its queue, wait list and event.
  template <class Function, class... Arguments>
  void enqueue(Function function, Arguments... arguments) {
    cl_event earlier = pick(clReleaseEvent);
    cl_event made = nullptr;
    function(pick(clReleaseCommandQueue), arguments..., earlier != nullptr ? 1 : 0,
             earlier != nullptr ? &earlier : nullptr, byte() % 2 != 0 ? &made : nullptr);
    keep(made, clReleaseEvent);
  }

  void make() {
    const unsigned choice = byte() % 6;
    if (choice == 0)
      keep(clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr), clReleaseContext);
    if (choice == 1)
      keep(clCreateCommandQueue(context(), device_, byte() % 4, nullptr), clReleaseCommandQueue);
    if (choice == 2)
      keep(clCreateSampler(context(), byte() % 2, CL_ADDRESS_NONE + byte() % 6, CL_FILTER_NEAREST,
                           nullptr),
           clReleaseSampler);
    if (choice == 3) {
      const cl_buffer_region region{size(), size()};
      keep(clCreateSubBuffer(memory(), byte() % 8, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
           clReleaseMemObject);
    }
    if (choice >= 4) {
      const std::size_t bytes = size();
      const cl_mem_flags flags = byte();
      const bool with_host =
          bytes <= 65536 && (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
      keep(clCreateBuffer(context(), flags, bytes, with_host ? host() : nullptr, nullptr),
           clReleaseMemObject);
    }
  }

  void make_image() {
    const cl_image_format format = one_of(formats);
    cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D + byte() % 7,
                        small(),
                        small(),
                        small(),
                        small(),
                        16 * small(),
                        256 * small()};
    if (byte() % 4 == 0) shape.buffer = memory();
    const cl_mem_flags flags = byte();
    const bool with_host = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
    keep(clCreateImage(context(), flags, &format, &shape, with_host ? host() : nullptr, nullptr),
         clReleaseMemObject);
  }

  void transfer() {
    const unsigned choice = byte() % 5;
    const std::size_t bytes = std::min<std::size_t>(size(), 65536);
    if (choice == 0) enqueue(clEnqueueReadBuffer, memory(), blocking(), size(), bytes, host());
    if (choice == 1) enqueue(clEnqueueWriteBuffer, memory(), blocking(), size(), bytes, host());
    if (choice == 2) enqueue(clEnqueueCopyBuffer, memory(), memory(), size(), size(), size());
    if (choice == 3) enqueue(clEnqueueFillBuffer, memory(), host(), small(), size(), size());
    if (choice == 4) {
      cl_mem mapped = memory();
      void* pointer = clEnqueueMapBuffer(pick(clReleaseCommandQueue), mapped, blocking(),
                                         byte() % 8, size(), bytes, 0, nullptr, nullptr, nullptr);
      enqueue(clEnqueueUnmapMemObject, mapped, pointer);
    }
  }

  void transfer_box() {
    const unsigned choice = byte() % 8;
    const auto first = box();
    const auto second = box();
    const auto region = box();
    const std::size_t row = 16 * small();
    const std::size_t slice = 256 * small();
    if (choice == 0)
      enqueue(clEnqueueReadBufferRect, memory(), blocking(), first.data(), second.data(),
              region.data(), size(), size(), row, slice, host());
    if (choice == 1)
      enqueue(clEnqueueCopyBufferRect, memory(), memory(), first.data(), second.data(),
              region.data(), size(), size(), size(), size());
    if (choice == 2)
      enqueue(clEnqueueReadImage, memory(), blocking(), first.data(), region.data(), row, slice,
              host());
    if (choice == 3)
      enqueue(clEnqueueWriteImage, memory(), blocking(), first.data(), region.data(), row, slice,
              host());
    if (choice == 4)
      enqueue(clEnqueueCopyImage, memory(), memory(), first.data(), second.data(), region.data());
    if (choice == 5)
      enqueue(clEnqueueCopyImageToBuffer, memory(), memory(), first.data(), region.data(), size());
    if (choice == 6)
      enqueue(clEnqueueCopyBufferToImage, memory(), memory(), size(), first.data(), region.data());
    if (choice == 7) enqueue(clEnqueueFillImage, memory(), host(), first.data(), region.data());
  }

  void order() {
    const unsigned choice = byte() % 6;
    if (choice == 0) enqueue(clEnqueueMarkerWithWaitList);
    if (choice == 1) enqueue(clEnqueueBarrierWithWaitList);
    if (choice == 2) (gates_.empty() ? clFinish : clFlush)(pick(clReleaseCommandQueue));
    if (choice == 3)
      clSetEventCallback(
          pick(clReleaseEvent), static_cast<cl_int>(byte() % 4), [](cl_event, cl_int, void*) {},
          nullptr);
    if (choice == 4) clSetUserEventStatus(pick(clReleaseEvent), -static_cast<cl_int>(byte() % 2));
    if (cl_event gate = choice == 5 ? clCreateUserEvent(context(), nullptr) : nullptr) {
      clRetainEvent(gate);
      gates_.push_back(gate);
      keep(gate, clReleaseEvent);
    }
  }

  void use_kernel() {
    const unsigned choice = byte() % 8;
    const char* source = fuzzed_source;
    if (choice == 0)
      keep(clCreateProgramWithSource(context(), 1, &source, nullptr, nullptr), clReleaseProgram);
    if (choice == 1) clBuildProgram(pick(clReleaseProgram), 0, nullptr, "", nullptr, nullptr);
    if (choice == 2)
      keep(clCreateKernel(pick(clReleaseProgram), one_of(kernel_names), nullptr), clReleaseKernel);
    if (choice == 3) keep(clCloneKernel(pick(clReleaseKernel), nullptr), clReleaseKernel);
    if (choice == 4) clSetKernelArg(pick(clReleaseKernel), byte() % 6, size(), nullptr);
    if (choice == 5) {
      const std::array<void*, 2> value{byte() % 2 != 0 ? static_cast<void*>(memory())
                                                       : pick(clReleaseSampler)};
      clSetKernelArg(pick(clReleaseKernel), byte() % 6, small(), value.data());
    }
    if (choice >= 6) {
      const std::array<std::size_t, 4> global{size(), size(), size(), 1};
      const std::array<std::size_t, 4> group{size(), small(), small(), 1};
      enqueue(clEnqueueNDRangeKernel, pick(clReleaseKernel), byte() % 5, nullptr, global.data(),
              choice == 6 ? group.data() : nullptr);
    }
  }

  void ask() {
    const unsigned choice = byte() % 6;
    const cl_uint step = byte() % 16;
    std::array<char, 4096> room{};
    const std::size_t bytes = std::min(size(), room.size());
    if (choice == 0) clGetMemObjectInfo(memory(), CL_MEM_TYPE + step, bytes, room.data(), nullptr);
    if (choice == 1) clGetImageInfo(memory(), CL_IMAGE_FORMAT + step, bytes, room.data(), nullptr);
    if (choice == 2)
      clGetEventInfo(pick(clReleaseEvent), CL_EVENT_COMMAND_QUEUE + step, bytes, room.data(),
                     nullptr);
    if (choice == 3)
      clGetProgramInfo(pick(clReleaseProgram), CL_PROGRAM_REFERENCE_COUNT + step, bytes,
                       room.data(), nullptr);
    if (choice == 4)
      clGetKernelWorkGroupInfo(pick(clReleaseKernel), nullptr, CL_KERNEL_WORK_GROUP_SIZE + step,
                               bytes, room.data(), nullptr);
    if (choice == 5)
      clGetKernelArgInfo(pick(clReleaseKernel), byte() % 6, CL_KERNEL_ARG_ADDRESS_QUALIFIER + step,
                         bytes, room.data(), nullptr);
  }

  void let_go() {
    Kept& chosen = kept_[byte() % kept_.size()];
    if (chosen.release) std::exchange(chosen.release, nullptr)();
  }

  std::string_view rest_;
  clpersona::ScopedPersona persona_;
  cl_device_id device_ = nullptr;
  std::vector<Kept> kept_;
  std::vector<cl_event> gates_;
};

}  // namespace

void fuzz_calls(std::string_view bytes) { Player(bytes).play(); }
