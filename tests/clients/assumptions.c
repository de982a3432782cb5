// An application that takes the steps which its arguments name. Each makes a call that it expects
// to fail, or assumes something that only some devices have.

#include "tests/clients/client.h"

static size_t size_from_environment(void) {
  const char* text = getenv("SIZE");
  return text != NULL ? strtoul(text, NULL, 10) : 64;
}

static void give_up(const char* reason) {
  char name[256] = "";
  CL(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  printf("%s: %s\n", name, reason);
  exit(1);
}

static void choose_device(void) {
  cl_platform_id platform = NULL;
  CL(clGetPlatformIDs(1, &platform, NULL));
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) exit(1);
}

static void read_past_the_end(void) {
  const size_t size = size_from_environment();
  cl_mem buffer = make_buffer(size);
  char byte = 0;
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, size, 1, &byte, 0, NULL, NULL);
  CL(clReleaseMemObject(buffer));
}

static void read_into_null(void) {
  cl_mem buffer = make_buffer(64);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, NULL, 0, NULL, NULL);
  CL(clReleaseMemObject(buffer));
}

static void misalign(void) {
  cl_mem buffer = make_buffer(4096);
  const cl_buffer_region region = {4, 64};
  cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  if (part != NULL) CL(clReleaseMemObject(part));
  CL(clReleaseMemObject(buffer));
}

static void leak(void) { make_buffer(size_from_environment()); }

static int has_half(void) {
  static char extensions[16384];
  CL(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
  return strstr(extensions, "cl_khr_fp16") != NULL;
}

static void need_half_silently(void) {
  if (!has_half()) exit(1);
}

static void need_half(void) {
  if (!has_half()) give_up("half precision is missing");
}

static void need_local_memory(void) {
  cl_ulong size = 0;
  CL(clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof size, &size, NULL));
  if (size < 40000) give_up("a tile does not fit");
}

/// The engine does not know this instruction of NVIDIA's, which the real cards run.
static void use_video_instruction(void) {
  cl_kernel kernel = make_kernel(
      "kernel void video(global uint* x) {"
      "  asm(\"vabsdiff4.u32.u32.u32 %0, %1, %1, %1;\" : \"=r\"(x[0]) : \"r\"(x[1])); }",
      "video");
  cl_mem buffer = make_buffer(64);
  CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  clEnqueueTask(queue, kernel, 0, NULL, NULL);
  clFinish(queue);
  CL(clReleaseMemObject(buffer));
  CL(clReleaseKernel(kernel));
}

static void exit_with_1(void) { exit(1); }
static void exit_with_2(void) { exit(2); }

int main(int count, char** arguments) {
  static const struct Scenario steps[] = {{"choose", choose_device},
                                          {"open", open_device},
                                          {"close", close_device},
                                          {"read-past-the-end", read_past_the_end},
                                          {"read-into-null", read_into_null},
                                          {"misalign", misalign},
                                          {"leak", leak},
                                          {"need-half", need_half},
                                          {"need-half-silently", need_half_silently},
                                          {"need-local-memory", need_local_memory},
                                          {"use-video-instruction", use_video_instruction},
                                          {"exit-1", exit_with_1},
                                          {"exit-2", exit_with_2},
                                          {"abort", abort},
                                          {NULL, NULL}};
  return count > 1 ? run_scenarios(arguments, steps) : 2;
}
