// Rounds the global size up to whole work-groups, but the kernel does not skip the extra
// work-items. Most devices let their writes pass.
//   clpersona run -p nvidia-h100 --execute -- ./past_the_end

#include "first_device.h"

int main(void) {
  const char* source =
      "kernel void squares(global int* out) {\n"
      "  int i = get_global_id(0);\n"
      "  out[i] = i * i;\n"  // The bug: nothing compares i with the number of elements.
      "}\n";
  cl_device_id device = first_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "squares", NULL);

  int squares[100] = {0};
  cl_mem buffer = clCreateBuffer(context, 0, sizeof squares, NULL, NULL);
  const size_t global_size = 128;
  const size_t local_size = 64;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &local_size, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof squares, squares, 0, NULL, NULL);
  printf("the last square is %d\n", squares[99]);

  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return squares[99] == 99 * 99 ? 0 : 1;
}
