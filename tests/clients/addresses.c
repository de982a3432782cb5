// Prints the device addresses of two buffers with equal contents. A recording therefore holds two
// equal launches with different results.
//
// Built with IN_SCOPES, it uses the test kit. Its arguments are then a persona and any number of
// the steps `enter`, `run` and `leave`.

#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

#ifdef IN_SCOPES
#include <clpersona/testkit.h>
#endif

static int print_addresses(void) {
  const char* source = "kernel void k(global ulong* x) { *x = (ulong)x; }";
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  cl_int code = clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_mem buffers[2];
  for (int index = 0; index < 2; ++index) {
    cl_ulong address = 0;
    buffers[index] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof address, &address, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[index]);
    code |= clEnqueueTask(queue, kernel, 0, NULL, NULL);
    code |= clEnqueueReadBuffer(queue, buffers[index], CL_TRUE, 0, sizeof address, &address, 0,
                                NULL, NULL);
    if (code == CL_SUCCESS) printf("%llx\n", (unsigned long long)address);
  }
  for (int index = 0; index < 2; ++index) clReleaseMemObject(buffers[index]);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return code != CL_SUCCESS;
}

#ifdef IN_SCOPES
int main(int argc, char** argv) {
  for (int step = 2; step < argc; ++step) {
    if (strcmp(argv[step], "enter") == 0 && clpersona_enter(argv[1]) != 0) return 2;
    if (strcmp(argv[step], "leave") == 0 && clpersona_leave() != 0) return 2;
    if (strcmp(argv[step], "run") == 0 && print_addresses() != 0) return 1;
  }
  return 0;
}
#else
int main(void) { return print_addresses(); }
#endif
