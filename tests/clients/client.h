#pragma once

// The set-up that the C clients share, and their table of scenarios.

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

/// Ends the program with status 3 unless the condition holds.
#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(3)))
#define CL(call) CHECK((call) == CL_SUCCESS)

static inline void open_device(void) {
  cl_platform_id platform = NULL;
  CL(clGetPlatformIDs(1, &platform, NULL));
  CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  CHECK(queue != NULL);
}

static inline void close_device(void) {
  CL(clReleaseCommandQueue(queue));
  CL(clReleaseContext(context));
}

static inline cl_mem make_buffer(size_t size) {
  cl_mem buffer = clCreateBuffer(context, 0, size, NULL, NULL);
  CHECK(buffer != NULL);
  return buffer;
}

static inline cl_kernel make_kernel(const char* source, const char* name) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CL(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  CL(clReleaseProgram(program));
  CHECK(kernel != NULL);
  return kernel;
}

struct Scenario {
  const char* name;
  void (*run)(void);
};

/// Runs the scenarios that the arguments name, one after another. The table ends with a null name.
static inline int run_scenarios(char** arguments, const struct Scenario* table) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (++arguments; *arguments != NULL; ++arguments) {
    const struct Scenario* scenario = table;
    while (scenario->name != NULL && strcmp(scenario->name, *arguments) != 0) ++scenario;
    CHECK(scenario->name != NULL);
    scenario->run();
  }
  return 0;
}
