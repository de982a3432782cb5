// Calls on the loader's first device, whatever driver it has. scripts/benchmark compares drivers.

#include <CL/cl.h>
#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

void must(cl_int code) {
  if (code == CL_SUCCESS) return;
  std::fprintf(stderr, "a call failed with %d\n", code);
  std::exit(1);
}

struct Rig {
  Rig() {
    cl_platform_id platform = nullptr;
    must(clGetPlatformIDs(1, &platform, nullptr));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 1 << 16, nullptr, nullptr);
  }

  cl_program build(const std::string& source) const {
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    must(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    return program;
  }

  void time_launches(benchmark::State& state, const std::string& source, size_t items,
                     size_t group) const {
    cl_kernel kernel = clCreateKernel(build(source), "k", nullptr);
    must(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    const auto launch = [&] {
      must(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr));
      must(clFinish(queue));
    };
    launch();
    while (state.KeepRunning()) launch();
  }

  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_mem buffer = nullptr;
};

const Rig& rig() {
  static const Rig only;
  return only;
}

constexpr const char* trivial = "kernel void k(global int* out) { out[get_global_id(0)] = 1; }";

void device_info(benchmark::State& state) {
  cl_device_id device = rig().device;
  cl_uint units = 0;
  while (state.KeepRunning()) {
    must(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr));
  }
}

void create_buffer(benchmark::State& state) {
  cl_context context = rig().context;
  while (state.KeepRunning()) {
    must(clReleaseMemObject(clCreateBuffer(context, CL_MEM_READ_WRITE, 1024, nullptr, nullptr)));
  }
}

void small_write(benchmark::State& state) {
  const Rig& it = rig();
  const char bytes[64] = {};
  while (state.KeepRunning()) {
    must(clEnqueueWriteBuffer(it.queue, it.buffer, CL_TRUE, 0, 64, bytes, 0, nullptr, nullptr));
  }
}

void seen_build(benchmark::State& state) {
  clReleaseProgram(rig().build(trivial));
  while (state.KeepRunning()) clReleaseProgram(rig().build(trivial));
}

/// This is a cold build only when it is the first of its process.
void cold_build(benchmark::State& state) {
  const Rig& it = rig();
  while (state.KeepRunning()) {
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    clReleaseProgram(
        it.build("kernel void k(global long* out) { *out = " + std::to_string(now) + "; }"));
  }
}

void further_build(benchmark::State& state) {
  clReleaseProgram(rig().build(trivial));
  cold_build(state);
}

void launch(benchmark::State& state) { rig().time_launches(state, trivial, 1, 1); }

void long_kernel(benchmark::State& state) {
  rig().time_launches(state, R"(kernel void k(global uint* out) {
    uint x = get_global_id(0);
    for (int step = 0; step < 60000; ++step) x = x * x + (x >> 3) + 1;
    out[get_global_id(0)] = x;
  })",
                      4096, 64);
}

/// Each launch has a different input and a different output.
void changing_launches(benchmark::State& state) {
  const Rig& it = rig();
  cl_kernel kernel =
      clCreateKernel(it.build("kernel void k(global int* out) { ++out[0]; }"), "k", nullptr);
  must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &it.buffer));
  must(clEnqueueTask(it.queue, kernel, 0, nullptr, nullptr));
  must(clFinish(it.queue));
  while (state.KeepRunning()) {
    for (std::int64_t count = 0; count < state.range(0); ++count) {
      must(clEnqueueTask(it.queue, kernel, 0, nullptr, nullptr));
    }
    must(clFinish(it.queue));
  }
}

void live_buffers(benchmark::State& state) {
  std::vector<cl_mem> buffers(state.range(0));
  while (state.KeepRunning()) {
    for (cl_mem& each : buffers) each = clCreateBuffer(rig().context, 0, 64, nullptr, nullptr);
    for (cl_mem each : buffers) must(clReleaseMemObject(each));
  }
}

void queued_events(benchmark::State& state) {
  const Rig& it = rig();
  while (state.KeepRunning()) {
    cl_event gate = clCreateUserEvent(it.context, nullptr);
    for (std::int64_t count = 0; count < state.range(0); ++count) {
      must(clEnqueueMarkerWithWaitList(it.queue, 1, &gate, nullptr));
    }
    must(clSetUserEventStatus(gate, CL_COMPLETE));
    must(clFinish(it.queue));
    clReleaseEvent(gate);
  }
}

BENCHMARK(device_info);
BENCHMARK(create_buffer);
BENCHMARK(small_write);
BENCHMARK(seen_build);
BENCHMARK(cold_build)->Iterations(1);
BENCHMARK(further_build)->Iterations(3);
BENCHMARK(launch);
BENCHMARK(long_kernel)->Iterations(3);
BENCHMARK(changing_launches)->Arg(200)->Arg(2000)->Iterations(1);
BENCHMARK(live_buffers)->Arg(1000)->Arg(10000)->Arg(100000);
BENCHMARK(queued_events)->Arg(1000)->Arg(10000);

}  // namespace
