// Eight threads share two contexts and their queues. Plain, so that ThreadSanitizer's build is
// quick.

#include <CL/cl.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

namespace {

constexpr cl_uint thread_count = 8;
constexpr cl_uint rounds = 300;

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
};

void work_once(cl_device_id device, const Shared& shared, cl_uint thread, cl_uint word) {
  std::array<char, 256> name{};
  EXPECT(clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr) == CL_SUCCESS);
  EXPECT(clRetainCommandQueue(shared.queue) == CL_SUCCESS);
  cl_mem own = clCreateBuffer(shared.context, CL_MEM_COPY_HOST_PTR, 4, &word, nullptr);
  cl_event gate = clCreateUserEvent(shared.context, nullptr);
  cl_event copied = nullptr;
  EXPECT(clEnqueueCopyBuffer(shared.queue, own, shared.slots, 0, thread * 4, 4, 1, &gate,
                             &copied) == CL_SUCCESS);
  EXPECT(clReleaseMemObject(own) == CL_SUCCESS);
  const auto count_and_release = [](cl_event, cl_int, void* its_gate) {
    EXPECT(clReleaseEvent(static_cast<cl_event>(its_gate)) == CL_SUCCESS);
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

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  EXPECT(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
  EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS);
  std::vector<Shared> all;
  for (const cl_command_queue_properties flags : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    all.push_back({context, clCreateCommandQueue(context, device, flags, nullptr),
                   clCreateBuffer(context, 0, thread_count * 4, nullptr, nullptr)});
  }
  std::vector<std::jthread> threads;
  for (cl_uint thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      for (cl_uint round = 1; round <= rounds; ++round) {
        work_once(device, all[round % all.size()], thread, round);
      }
    });
  }
  threads.clear();
  EXPECT(callbacks == thread_count * rounds);
  for (const Shared& shared : all) {
    clReleaseMemObject(shared.slots);
    clReleaseCommandQueue(shared.queue);
    clReleaseContext(shared.context);
  }
  return failures == 0 ? 0 : 1;
}
