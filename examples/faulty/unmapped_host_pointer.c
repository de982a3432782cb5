// Reads a CL_MEM_USE_HOST_PTR buffer's host memory without mapping it. It works only if the device
// shares the host's memory.
//   clpersona run -p nvidia-h100 -- ./unmapped_host_pointer

#include "first_device.h"

int main(void) {
  cl_device_id device = first_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  static _Alignas(4096) int host[1024];
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);

  const int wanted = 42;
  clEnqueueFillBuffer(queue, buffer, &wanted, sizeof wanted, 0, sizeof host, 0, NULL, NULL);
  clFinish(queue);
  const int found = host[0];  // The bug: clEnqueueMapBuffer must come before this line.
  printf("filled with %d, found %d\n", wanted, found);

  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return found == wanted ? 0 : 1;
}
