// run_kernel SOURCE [OPTIONS [WORK_ITEMS]]
// Launches the kernel k(global int*) on 64 zeros, in work-groups of 64. It prints the first error
// code, or 0, and the first four numbers. With FORK set, a child and then the parent do it again.

#include <sys/wait.h>

#include "client.h"

static void launch(cl_kernel kernel, size_t items) {
  const size_t group = 64;
  cl_int numbers[64] = {0};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
  CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  cl_int code = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
  if (code == CL_SUCCESS) {
    code = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL);
  }
  printf("%d: %d %d %d %d\n", code, numbers[0], numbers[1], numbers[2], numbers[3]);
  fflush(stdout);
  CL(clReleaseMemObject(buffer));
}

int main(int count, char** words) {
  CHECK(count > 1);
  open_device();
  const char* source = words[1];
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CL(clBuildProgram(program, 0, NULL, count > 2 ? words[2] : "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  const size_t items = count > 3 ? strtoul(words[3], NULL, 10) : 64;
  launch(kernel, items);
  if (getenv("FORK") != NULL) {
    const pid_t child = fork();
    int status = 0;
    CHECK(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
    launch(kernel, items);
  }
  return 0;
}
