// Sums each warp's values with inline PTX and warp shuffles, which only an NVIDIA card can run.

#include <stdio.h>

#include "../faulty/first_device.h"

static const char* source =
    "kernel void warp_sum(global uint* values) {\n"
    "  uint sum = values[get_global_id(0)], other, lane;\n"
    "  for (uint distance = 16; distance > 0; distance /= 2) {\n"
    "    asm(\"shfl.sync.bfly.b32 %0, %1, %2, 31, -1;\" : \"=r\"(other) : \"r\"(sum), "
    "\"r\"(distance));\n"
    "    sum += other;\n"
    "  }\n"
    "  asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(lane));\n"
    "  values[get_global_id(0)] = 100 * sum + lane;\n"
    "}\n";

int main(void) {
  cl_uint values[64];
  const size_t count = 64;
  for (cl_uint index = 0; index < count; ++index) values[index] = index;

  cl_device_id device = first_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) return 1;
  cl_kernel kernel = clCreateKernel(program, "warp_sum", NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &count, 0, NULL, NULL);
  if (clFinish(queue) != CL_SUCCESS) return 1;
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  for (size_t index = 0; index < count; ++index) printf("%u\n", values[index]);
  return 0;
}
