// Programs with one portability bug each. The argument names the one to run.

#include "tests/clients/client.h"

static cl_ulong device_number(cl_device_info query) {
  cl_ulong number = 0;
  CL(clGetDeviceInfo(device, query, sizeof number, &number, NULL));
  return number;
}

static int offers(const char* extension) {
  static char names[16384];
  CL(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof names, names, NULL));
  return strstr(names, extension) != NULL;
}

static cl_kernel build(const char* source, const char* options) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CL(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  return clCreateKernel(program, "k", NULL);
}

/// Runs one work-group, and returns the first number that it wrote.
static cl_int launch(cl_kernel kernel, size_t size) {
  cl_int first = 0;
  cl_mem out = make_buffer(size * sizeof first);
  CL(clSetKernelArg(kernel, 0, sizeof out, &out));
  CL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL));
  CL(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL));
  return first;
}

static const char plain[] = "kernel void k(global int* out) { out[get_global_id(0)] = 1; }";
static const char with_tile[] =
    "kernel void k(global int* out, local int* tile) { tile[0] = 1; out[0] = tile[0]; }";

static void launch_with_tile(size_t bytes) {
  cl_kernel kernel = build(with_tile, "");
  CL(clSetKernelArg(kernel, 1, bytes, NULL));
  launch(kernel, 64);
}

static void limit(void) {
  open_device();
  launch(build(plain, ""), 512);
}

static void extension(void) {
  open_device();
  launch(build("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
               "kernel void k(global int* out) { double x = out[0]; out[0] = sqrt(x); }",
               ""),
         64);
}

static void conduct(void) {
  char nothing = 0;
  open_device();
  CL(clEnqueueReadBuffer(queue, make_buffer(64), CL_TRUE, 0, 0, &nothing, 0, NULL, NULL));
}

static void macro(void) {
  open_device();
  build(
      "#ifdef __NV_CL_C_VERSION\n#define LANES 32\n#endif\n"
      "kernel void k(global int* out) { out[0] = LANES; }",
      "");
}

static void option(void) {
  open_device();
  build(plain, "-cl-mad-enable -cl-nv-verbose");
}

static void image_format(void) {
  const cl_image_format format = {CL_sRGBA, CL_UNORM_INT8};
  const cl_image_desc size = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
  open_device();
  CHECK(clCreateImage(context, CL_MEM_READ_ONLY, &format, &size, NULL, NULL) != NULL);
}

static void sub_group_width(void) {
  open_device();
  CHECK(launch(build("#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
                     "kernel void k(global int* out) {"
                     "  out[get_global_id(0)] = sub_group_reduce_add(1); }",
                     "-cl-std=CL2.0"),
               64) == 32);
}

static void topology(void) {
  cl_platform_id platform = NULL;
  CL(clGetPlatformIDs(1, &platform, NULL));
  CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
}

/// Only the path for devices without half precision needs a large tile.
static void extension_and_limit(void) {
  open_device();
  launch_with_tile(offers("cl_khr_fp16") ? 28 << 10 : 56 << 10);
}

/// Only the path for devices that share the host's memory passes a vendor's option.
static void answer_and_option(void) {
  open_device();
  build(plain, device_number(CL_DEVICE_HOST_UNIFIED_MEMORY) ? "-cl-nv-maxrregcount=32" : "");
}

// The programs below print nothing that would lead to their bugs.

static void quiet_limit(void) {
  open_device();
  for (cl_device_info query = 0x1000; query < 0x1080; ++query) {
    size_t size = 0;
    clGetDeviceInfo(device, query, 0, NULL, &size);
  }
  exit(device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE) < (cl_ulong)5 << 30);
}

static void quiet_extension(void) {
  char name[32];
  open_device();
  snprintf(name, sizeof name, "cl_khr_int%d_base_%s", 64, "atomics");
  exit(!offers(name));
}

static void quiet_vendor(void) {
  char vendor[256];
  open_device();
  CL(clGetDeviceInfo(device, CL_DEVICE_VENDOR, sizeof vendor, vendor, NULL));
  if (strstr(vendor, "NVIDIA") == NULL) abort();
}

static int host_sees_fill(void) {
  static _Alignas(4096) cl_int data[1024];
  const cl_int value = 7;
  open_device();
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof data, data, NULL);
  CL(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, sizeof data, 0, NULL, NULL));
  CL(clFinish(queue));
  return data[0] == value;
}

static void host_pointer(void) { exit(!host_sees_fill()); }

/// It goes on using its array, and expects the buffer to be a copy.
static void host_copy(void) { exit(host_sees_fill()); }

static void wide_variable(void) {
  cl_ulong units = ~(cl_ulong)0;
  open_device();
  CL(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
  exit(units > 4096);
}

static void division(void) {
  open_device();
  exit(launch(build("kernel void k(global int* out) {"
                    "  out[get_global_id(0)] = 7u / (uint)get_group_id(0); }",
                    ""),
              1) != -1);
}

static void quiet_macro(void) {
  open_device();
  exit(launch(build("kernel void k(global int* out) {\n#ifdef __AMDGCN__\nout[0] = 2;\n"
                    "#else\nout[0] = 1;\n#endif\n}",
                    ""),
              1) != 1);
}

/// The path for NVIDIA's extension is right. It is the answer that the program cannot handle.
static void vendor_path(void) {
  open_device();
  exit(offers("cl_nv_device_attribute_query") && device_number(0x4000) > 8);
}

static void empty_initializer(void) {
  open_device();
  build("kernel void k(global int* out) { int sums[2] = {}; out[0] = sums[1]; }", "");
}

static void one_device(void) {
  cl_platform_id platform = NULL;
  cl_uint count = 0;
  CL(clGetPlatformIDs(1, &platform, NULL));
  CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
  exit(count != 1);
}

static void first_gpu(void) {
  cl_platform_id platforms[8];
  cl_uint count = 0;
  CL(clGetPlatformIDs(8, platforms, &count));
  for (cl_uint at = 0; at < count && device == NULL; ++at)
    clGetDeviceIDs(platforms[at], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  exit(device_number(CL_DEVICE_MAX_WORK_GROUP_SIZE) < 1024);
}

static void misaligned(void) {
  const cl_buffer_region region = {128, 128};
  open_device();
  clCreateSubBuffer(make_buffer(4096), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static void checked_misaligned(void) {
  const cl_buffer_region region = {128, 128};
  open_device();
  exit(!clCreateSubBuffer(make_buffer(4096), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

static void warp_width(void) {
  size_t width = 0;
  open_device();
  CL(clGetKernelWorkGroupInfo(build(plain, ""), device,
                              CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof width, &width,
                              NULL));
  exit(width != 32);
}

static void hang(void) {
  open_device();
  while (device_number(CL_DEVICE_LOCAL_MEM_SIZE) < 48 << 10) pause();
}

#define SCENARIO(name) \
  { #name, name }

int main(int count, char** arguments) {
  static const struct Scenario scenarios[] = {SCENARIO(limit),
                                              SCENARIO(extension),
                                              SCENARIO(conduct),
                                              SCENARIO(macro),
                                              SCENARIO(option),
                                              SCENARIO(image_format),
                                              SCENARIO(sub_group_width),
                                              SCENARIO(topology),
                                              SCENARIO(extension_and_limit),
                                              SCENARIO(answer_and_option),
                                              SCENARIO(quiet_limit),
                                              SCENARIO(quiet_extension),
                                              SCENARIO(quiet_vendor),
                                              SCENARIO(host_pointer),
                                              SCENARIO(host_copy),
                                              SCENARIO(wide_variable),
                                              SCENARIO(division),
                                              SCENARIO(quiet_macro),
                                              SCENARIO(vendor_path),
                                              SCENARIO(empty_initializer),
                                              SCENARIO(one_device),
                                              SCENARIO(first_gpu),
                                              SCENARIO(misaligned),
                                              SCENARIO(checked_misaligned),
                                              SCENARIO(warp_width),
                                              SCENARIO(hang),
                                              {NULL, NULL}};
  (void)count;
  return run_scenarios(arguments, scenarios);
}
