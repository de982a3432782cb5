#include <cstdio>
#include <cstdlib>

#include "tour.hpp"

namespace {

int failures = 0;

}  // namespace

void expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  ++failures;
  std::printf("%s:%d: %s\n", file, line, text);
  std::fflush(stdout);
}

Fixture::Fixture(const std::vector<std::string>& edits)
    : persona(std::getenv("CLPERSONA_PROFILE")) {
  for (const std::string& edit : edits) persona.set(edit);
  OK(clGetPlatformIDs(1, &platform, nullptr));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  context = OK(clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code));
  queue = OK(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &code));
  done = OK(clCreateUserEvent(context, &code));
  OK(clSetUserEventStatus(done, CL_COMPLETE));
}

Fixture::~Fixture() {
  for (cl_mem each : buffers_) OK(clReleaseMemObject(each));
  OK(clReleaseEvent(done));
  OK(clReleaseCommandQueue(queue));
  OK(clReleaseContext(context));
  EXPECT(persona.live_objects() == 0);
  EXPECT(persona.unfired_faults() == 0);
}

cl_mem Fixture::buffer(Words words) {
  return buffers_.emplace_back(OK(clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                                 words.size() * 4, words.data(), &code)));
}

Words Fixture::read(cl_mem buffer, size_t count) const {
  Words words(count);
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * 4, words.data(), 0, nullptr, nullptr));
  return words;
}

cl_program Fixture::build(const char* source, const char* options) const {
  cl_program program = OK(clCreateProgramWithSource(context, 1, &source, nullptr, &code));
  OK(clBuildProgram(program, 1, &device, options, nullptr, nullptr));
  return program;
}

void Fixture::complete(cl_command_type type) {
  EXPECT(query<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE) == type);
  OK(clWaitForEvents(1, &event));
  OK(clReleaseEvent(event));
}

int main() {
  // The fault rules of the command line last until the first scope is entered.
  OK(clUnloadCompiler());
  FAILS(CL_OUT_OF_HOST_MEMORY, clUnloadCompiler());

  tour_platforms_and_devices();
  tour_contexts_and_queues();
  tour_events();
  tour_buffers();
  tour_images();
  tour_samplers_and_pipes();
  tour_shared_virtual_memory();
  tour_unified_shared_memory();
  tour_programs();
  tour_kernels();
  tour_errors();

  // Leaks, for the report.
  cl_context context =
      OK(clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, &code));
  OK(clCreateBuffer(context, 0, 4, nullptr, &code));
  EXPECT(clSVMAlloc(context, 0, 4, 0) != nullptr);
  return failures == 0 ? 0 : 1;
}
