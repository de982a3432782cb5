// Builds a kernel on every device that has a compiler, and fails unless all succeed.

#include <CL/cl.h>

static int builds(cl_device_id device) {
  const char* source = "kernel void k(global int* x) { x[get_global_id(0)] = 1; }";
  cl_bool has_compiler = CL_FALSE;
  clGetDeviceInfo(device, CL_DEVICE_COMPILER_AVAILABLE, sizeof has_compiler, &has_compiler, NULL);
  if (!has_compiler) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  return clCreateKernel(program, "k", NULL) != NULL;
}

int main(void) {
  cl_platform_id platforms[16] = {0};
  clGetPlatformIDs(15, platforms, NULL);
  for (cl_platform_id* platform = platforms; *platform != NULL; ++platform) {
    cl_device_id devices[16] = {0};
    clGetDeviceIDs(*platform, CL_DEVICE_TYPE_ALL, 15, devices, NULL);
    for (cl_device_id* device = devices; *device != NULL; ++device) {
      if (!builds(*device)) return 1;
    }
  }
  return platforms[0] == NULL;
}
