// Uses the result of a non-blocking read without waiting for it. It works only if the driver
// finishes the read at once.
//   clpersona run -p nvidia-h100 --strict -- ./missing_finish

#include "first_device.h"

int main(void) {
  cl_device_id device = first_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  int sent = 42;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sent, &sent, NULL);

  int received = 0;
  clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof received, &received, 0, NULL, NULL);
  const int used = received;  // The bug: clFinish(queue) must come before this line.
  printf("sent %d, received %d\n", sent, used);

  clFinish(queue);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return used == sent ? 0 : 1;
}
