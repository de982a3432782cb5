// Loads the drivers of OCL_ICD_FILENAMES and then PoCL, as a loader without layers would, and
// builds a program through PoCL's table.

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>

static cl_platform_id platform_of(const char* library) {
  void* (*find)(const char*) = NULL;
  cl_int (*list)(cl_uint, cl_platform_id*, cl_uint*) = NULL;
  cl_platform_id platform = NULL;
  *(void**)&find = dlsym(dlopen(library, RTLD_NOW), "clGetExtensionFunctionAddress");
  *(void**)&list = find("clIcdGetPlatformIDsKHR");
  list(1, &platform, NULL);
  return platform;
}

int main(void) {
  const char* source = "kernel void seen(global int* x) {}";
  if (platform_of(getenv("OCL_ICD_FILENAMES")) != NULL) return 1;
  cl_platform_id platform = platform_of("libpocl.so.2");
  const cl_icd_dispatch* cl = *(const cl_icd_dispatch**)platform;
  cl_device_id device = NULL;
  cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = cl->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  return cl->clBuildProgram(program, 0, NULL, "", NULL, NULL);
}
