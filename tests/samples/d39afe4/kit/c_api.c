// Uses every function and member of testkit.h. The argument is the path of shown.json.

#include <CL/cl.h>
#include <clpersona/testkit.h>
#include <stdio.h>
#include <string.h>

static int failures;

#define EXPECT(condition)                                  \
  if (!(condition)) {                                      \
    ++failures;                                            \
    printf("%s:%d: %s\n", __FILE__, __LINE__, #condition); \
  }

static int32_t describe_launch(const clpersona_launch* launch, void* user_data) {
  const clpersona_argument* arguments = launch->arguments;
  EXPECT(launch->dimensions == 2 && launch->argument_count == 2);
  EXPECT(launch->offset[0] == 1 && launch->offset[1] == 2);
  EXPECT(launch->global[0] == 8 && launch->global[1] == 6);
  EXPECT(launch->group[0] == 4 && launch->group[1] == 3);
  EXPECT(arguments[0].size == 4 && arguments[1].size == 64 && arguments[1].data == NULL);
  memcpy(arguments[0].data, user_data, 4);
  return 0;
}

static void check_capabilities(void) {
  EXPECT(clpersona_set("CL_DEVICE_LOCAL_MEM_SIZE=16KiB") == 0);
  EXPECT(clpersona_set_number(CL_DEVICE_MAX_COMPUTE_UNITS, 7) == 0);
  EXPECT(clpersona_set_text(CL_DEVICE_NAME, "Sample") == 0);
  EXPECT(clpersona_has_extension(0, "cl_khr_fp64"));
  EXPECT(clpersona_without("cl_khr_fp64") == 0);
  EXPECT(clpersona_set_strict(1) == 0);

  EXPECT(clpersona_device_count() == 1);
  EXPECT(clpersona_number(0, CL_DEVICE_LOCAL_MEM_SIZE) == 16384);
  EXPECT(clpersona_number(0, CL_DEVICE_MAX_COMPUTE_UNITS) == 7);
  EXPECT(strcmp(clpersona_text(0, CL_DEVICE_NAME), "Sample") == 0);
  EXPECT(clpersona_text(1, CL_DEVICE_NAME) == NULL);
  EXPECT(!clpersona_has_extension(0, "cl_khr_fp64"));
  EXPECT(clpersona_extension_version(0, "cl_khr_fp16") == CL_MAKE_VERSION(1, 0, 0));
  EXPECT(strncmp(clpersona_il_version(0), "SPIR-V_1.0", 10) == 0);
  EXPECT(clpersona_parameter_size(0) == 3840);
}

static void check_faults_and_findings(void) {
  clpersona_finding finding;
  EXPECT(clpersona_fail("clUnloadCompiler=CL_OUT_OF_HOST_MEMORY,nth=1") == 0);
  EXPECT(clpersona_fail_call("clUnloadCompiler", CL_OUT_OF_RESOURCES, 2) == 0);
  EXPECT(clpersona_unfired_faults() == 2);
  EXPECT(clUnloadCompiler() == CL_OUT_OF_HOST_MEMORY);
  EXPECT(clUnloadCompiler() == CL_OUT_OF_RESOURCES);
  EXPECT(clpersona_unfired_faults() == 0);

  EXPECT(clFinish(NULL) == CL_INVALID_COMMAND_QUEUE && clFinish(NULL) == CL_INVALID_COMMAND_QUEUE);
  EXPECT(clpersona_call_count("clFinish") == 2 && clpersona_call_count(NULL) == 4);
  EXPECT(clpersona_call_count("clNoSuchFunction") == SIZE_MAX);
  EXPECT(strstr(clpersona_call(2), "\"function\":\"clFinish\"") && clpersona_call(4) == NULL);
  EXPECT(clpersona_finding_count() == 1 && clpersona_get_finding(1, &finding) == -1);
  EXPECT(clpersona_get_finding(0, &finding) == 0 && finding.count == 2);
  EXPECT(strcmp(finding.kind, "rejected") == 0 && strcmp(finding.function, "clFinish") == 0);
  EXPECT(strstr(finding.message, "CL_INVALID_COMMAND_QUEUE"));
}

static void check_stand_in(void) {
  const char* source = "kernel void k(global int* out, local int* scratch) {}";
  const size_t offset[] = {1, 2}, global[] = {8, 6}, local[] = {4, 3};
  const clpersona_kernel_function function = describe_launch;
  cl_int given = 42, read = 0;
  cl_device_id device;
  EXPECT(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem out = clCreateBuffer(context, 0, 4, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  EXPECT(clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  clSetKernelArg(kernel, 0, sizeof out, &out);
  clSetKernelArg(kernel, 1, 64, NULL);
  EXPECT(clpersona_stand_in("k", function, &given) == 0);
  clEnqueueNDRangeKernel(queue, kernel, 2, offset, global, local, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 4, &read, 0, NULL, NULL);
  EXPECT(read == 42 && clpersona_stand_in("k", NULL, NULL) == 0);

  EXPECT(clpersona_live_objects("cl_mem") == 1 && clpersona_live_objects(NULL) == 5);
  EXPECT(clpersona_live_objects("no such type") == SIZE_MAX && clpersona_set_strict(0) == -1);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseMemObject(out);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

int main(int argc, char** argv) {
  const char* const* names = clpersona_catalogue("name == nvidia-h100");
  EXPECT(names && strcmp(names[0], "nvidia-h100") == 0 && names[1] == NULL);
  EXPECT(clpersona_enter("no-such-persona") == -1 && strstr(clpersona_error(), "no-such-persona"));
  if (argc != 2 || clpersona_enter(argv[1]) != 0) return 2;
  check_capabilities();
  check_faults_and_findings();
  check_stand_in();
  EXPECT(clpersona_leave() == 0 && clpersona_leave() == -1);
  return failures != 0;
}
