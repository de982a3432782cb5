// A C program runs a kernel through the test kit. The choice outlasts an edit, but not its scope.

#include <clpersona/testkit.h>

#include "tests/clients/client.h"

static cl_int square(cl_int number) {
  open_device();
  cl_kernel kernel = make_kernel("kernel void k(global int* x) { *x *= *x; }", "k");
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof number, &number, NULL);
  CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  CL(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof number, &number, 0, NULL, NULL));
  CL(clReleaseMemObject(buffer));
  CL(clReleaseKernel(kernel));
  close_device();
  return number;
}

int main(void) {
  CHECK(clpersona_enter("amd-rx7900xtx") == 0 && clpersona_set_execute(1) == 0);
  CHECK(square(7) == 49);
  CHECK(clpersona_without("cl_khr_fp64") == 0 && clpersona_set_strict(1) == 0);
  CHECK(square(8) == 64);
  CHECK(clpersona_enter("apple-m1") == 0);
  CHECK(square(9) == 9);
  CHECK(clpersona_leave() == 0 && clpersona_leave() == 0);
  return 0;
}
