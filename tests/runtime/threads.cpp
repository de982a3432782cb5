// Eight threads share two contexts and their queues. They copy buffers, build programs and launch
// kernels. With --check-results they only build and launch, and the kernels must really run.

#include <CL/cl.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

constexpr cl_uint thread_count = 8;
constexpr cl_uint copy_rounds = 300;
constexpr cl_uint launch_rounds = 20;
constexpr cl_uint shared_factor = 100;

std::atomic<int> failures;
std::atomic<cl_uint> callbacks;

#define EXPECT(condition)                                        \
  if (!(condition) && failures++ < 10) {                         \
    std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition); \
  }

struct Shared {
  cl_context context;
  cl_command_queue queue;
  cl_mem slots;  ///< one word for each thread
  cl_program program;
};

cl_program build_multiplier(cl_context context, cl_uint factor) {
  const char* source = "kernel void k(global uint* x, uint addend) { *x = *x * FACTOR + addend; }";
  const std::string options = "-DFACTOR=" + std::to_string(factor);
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  EXPECT(clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr) == CL_SUCCESS);
  return program;
}

/// Returns what the kernel leaves in a buffer that held `word`.
cl_uint launch(const Shared& shared, cl_program program, cl_uint word, cl_uint addend) {
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  cl_mem buffer = clCreateBuffer(shared.context, CL_MEM_COPY_HOST_PTR, 4, &word, nullptr);
  EXPECT(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) == CL_SUCCESS);
  EXPECT(clSetKernelArg(kernel, 1, sizeof addend, &addend) == CL_SUCCESS);
  const size_t size = 1;
  cl_event launched = nullptr;
  EXPECT(clEnqueueNDRangeKernel(shared.queue, kernel, 1, nullptr, &size, &size, 0, nullptr,
                                &launched) == CL_SUCCESS);
  EXPECT(clReleaseKernel(kernel) == CL_SUCCESS);
  EXPECT(clEnqueueReadBuffer(shared.queue, buffer, CL_TRUE, 0, 4, &word, 1, &launched, nullptr) ==
         CL_SUCCESS);
  EXPECT(clReleaseEvent(launched) == CL_SUCCESS);
  EXPECT(clReleaseMemObject(buffer) == CL_SUCCESS);
  return word;
}

/// Pairs of threads build the same program at the same time, and all launch the shared one too.
void build_and_launch(const Shared& shared, cl_uint thread, bool checks_results) {
  const cl_uint own_factor = 2 + thread / 2;
  cl_program own = build_multiplier(shared.context, own_factor);
  for (cl_uint word = 1; word <= launch_rounds; ++word) {
    const bool uses_own = word % 2 == 0;
    const cl_uint result = launch(shared, uses_own ? own : shared.program, word, thread);
    if (checks_results) EXPECT(result == word * (uses_own ? own_factor : shared_factor) + thread);
  }
  EXPECT(clReleaseProgram(own) == CL_SUCCESS);
}

void copy_once(cl_device_id device, const Shared& shared, cl_uint thread, cl_uint word) {
  std::array<char, 256> name{};
  EXPECT(clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr) == CL_SUCCESS);
  EXPECT(clRetainCommandQueue(shared.queue) == CL_SUCCESS);
  cl_mem own = clCreateBuffer(shared.context, CL_MEM_COPY_HOST_PTR, 4, &word, nullptr);
  cl_event gate = clCreateUserEvent(shared.context, nullptr);
  cl_event copied = nullptr;
  EXPECT(clEnqueueCopyBuffer(shared.queue, own, shared.slots, 0, thread * 4, 4, 1, &gate,
                             &copied) == CL_SUCCESS);
  EXPECT(clReleaseMemObject(own) == CL_SUCCESS);
  const auto count_and_release = [](cl_event, cl_int, void* user_data) {
    EXPECT(clReleaseEvent(static_cast<cl_event>(user_data)) == CL_SUCCESS);
    ++callbacks;
  };
  EXPECT(clSetEventCallback(copied, CL_COMPLETE, count_and_release, gate) == CL_SUCCESS);
  EXPECT(clSetUserEventStatus(gate, CL_COMPLETE) == CL_SUCCESS);
  cl_uint back = 0;
  EXPECT(clEnqueueReadBuffer(shared.queue, shared.slots, CL_TRUE, thread * 4, 4, &back, 1, &copied,
                             nullptr) == CL_SUCCESS);
  EXPECT(back == word);
  EXPECT(clFinish(shared.queue) == CL_SUCCESS);
  EXPECT(clReleaseEvent(copied) == CL_SUCCESS);
  EXPECT(clReleaseCommandQueue(shared.queue) == CL_SUCCESS);
}

}  // namespace

int main(int argc, char** argv) {
  const bool checks_results = argc > 1 && std::string_view(argv[1]) == "--check-results";
  const cl_uint rounds = checks_results ? 0 : copy_rounds;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  EXPECT(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
  EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS);
  std::vector<Shared> all;
  for (const cl_command_queue_properties flags : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    all.push_back({context, clCreateCommandQueue(context, device, flags, nullptr),
                   clCreateBuffer(context, 0, thread_count * 4, nullptr, nullptr),
                   build_multiplier(context, shared_factor)});
  }
  std::vector<std::jthread> threads;
  for (cl_uint thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      build_and_launch(all[thread % all.size()], thread, checks_results);
      for (cl_uint round = 1; round <= rounds; ++round) {
        copy_once(device, all[round % all.size()], thread, round);
      }
    });
  }
  threads.clear();
  EXPECT(callbacks == thread_count * rounds);
  for (const Shared& shared : all) {
    clReleaseProgram(shared.program);
    clReleaseMemObject(shared.slots);
    clReleaseCommandQueue(shared.queue);
    clReleaseContext(shared.context);
  }
  return failures == 0 ? 0 : 1;
}
