// Computes a histogram on the first OpenCL device and checks it against the host's own count.
// It contains a deliberate bug, which docs/getting-started.md finds and fixes.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { bin_count = 16384, value_count = 100000 };

// Each work-group counts one slice of the bins in local memory.
static const char* source =
    "kernel void histogram(global const uint* values, uint value_count, global uint* bins,\n"
    "                      local uint* slice, uint slice_bins) {\n"
    "  const uint id = get_local_id(0), step = get_local_size(0);\n"
    "  const uint first_bin = get_group_id(0) * slice_bins;\n"
    "  for (uint i = id; i < slice_bins; i += step) slice[i] = 0;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  for (uint i = id; i < value_count; i += step) {\n"
    "    const uint bin = values[i] - first_bin;\n"
    "    if (bin < slice_bins) atomic_inc(&slice[bin]);\n"
    "  }\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  for (uint i = id; i < slice_bins; i += step) bins[first_bin + i] = slice[i];\n"
    "}\n";

static void check(cl_int error, const char* step) {
  if (error == CL_SUCCESS) return;
  fprintf(stderr, "histogram: %s failed with error %d\n", step, error);
  exit(1);
}

static void count_on_device(cl_device_id device, cl_uint* values, cl_uint* bins) {
  cl_int error = CL_SUCCESS;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error, "creating the context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
  check(error, "creating the queue");
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  check(error, "creating the program");
  check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building the program");
  cl_kernel kernel = clCreateKernel(program, "histogram", &error);
  check(error, "creating the kernel");
  cl_mem input =
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, value_count * sizeof *values, values, &error);
  check(error, "creating the input buffer");
  cl_mem output =
      clCreateBuffer(context, CL_MEM_WRITE_ONLY, bin_count * sizeof *bins, NULL, &error);
  check(error, "creating the output buffer");

  cl_uint slice_bins = bin_count;

  const cl_uint count = value_count;
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &input), "setting values");
  check(clSetKernelArg(kernel, 1, sizeof count, &count), "setting value_count");
  check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &output), "setting bins");
  check(clSetKernelArg(kernel, 3, slice_bins * sizeof *bins, NULL), "setting slice");
  check(clSetKernelArg(kernel, 4, sizeof slice_bins, &slice_bins), "setting slice_bins");
  const size_t local_size = 64;
  const size_t global_size = local_size * (bin_count / slice_bins);
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &local_size, 0, NULL, NULL),
        "the launch");
  check(
      clEnqueueReadBuffer(queue, output, CL_TRUE, 0, bin_count * sizeof *bins, bins, 0, NULL, NULL),
      "reading the result");

  clReleaseMemObject(output);
  clReleaseMemObject(input);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

int main(void) {
  static cl_uint values[value_count], expected[bin_count], bins[bin_count];
  for (cl_uint index = 0; index < value_count; ++index) {
    values[index] = index * index % bin_count;
    ++expected[values[index]];
  }

  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  count_on_device(device, values, bins);

  const int is_correct = memcmp(bins, expected, sizeof bins) == 0;
  printf("histogram: the counts are %s\n", is_correct ? "correct" : "wrong");
  return is_correct ? 0 : 1;
}
