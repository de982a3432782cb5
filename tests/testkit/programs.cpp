// Programs and kernels, where no real driver is needed for comparison: the values are the
// specification's.

#include <array>

#include "fixture.hpp"

namespace {

template <class Function, class... Subjects>
std::string text_answer(Function function, Subjects... subjects) {
  std::array<char, 4096> text{};
  REQUIRE(function(subjects..., text.size(), text.data(), nullptr) == CL_SUCCESS);
  return text.data();
}

template <class Function, class... Subjects>
cl_ulong number_answer(Function function, Subjects... subjects) {
  cl_ulong number = 0;
  REQUIRE(function(subjects..., sizeof number, &number, nullptr) == CL_SUCCESS);
  return number;
}

}  // namespace

TEST_CASE("a kernel's signature is read after preprocessing") {
  KitFixture fixture("nvidia-h100");
  cl_kernel kernel = fixture.kernel(R"(
      typedef struct { char tag; REAL value; } Tagged;
      #ifdef __NV_CL_C_VERSION
      kernel __attribute__((reqd_work_group_size(8, 1, 1)))
      void k(global const REAL* restrict in, Tagged tagged, float3 point) {
        local REAL used[32], unused[32];
        used[get_local_id(0)] = in[0];
        barrier(CLK_LOCAL_MEM_FENCE);
        printf("%f", used[3]);
      }
      #endif)",
                                    "-DREAL=double -cl-kernel-arg-info");
  CHECK(number_answer(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) == 3);
  CHECK(text_answer(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES) ==
        "reqd_work_group_size(8,1,1)");
  CHECK(text_answer(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME) == "double*");
  CHECK(number_answer(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER) ==
        (CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT));
  const cl_ulong local_bytes =
      number_answer(clGetKernelWorkGroupInfo, kernel, fixture.device, CL_KERNEL_LOCAL_MEM_SIZE);
  CHECK((local_bytes >= 256 && local_bytes < 512));
  const std::array<char, 16> bytes{};
  CHECK(clSetKernelArg(kernel, 1, 9, bytes.data()) == CL_INVALID_ARG_SIZE);
  CHECK(clSetKernelArg(kernel, 1, 16, bytes.data()) == CL_SUCCESS);
  CHECK(clSetKernelArg(kernel, 2, 16, bytes.data()) == CL_SUCCESS);
  CHECK(fixture.launch(kernel, 4) == CL_INVALID_WORK_GROUP_SIZE);
  CHECK(fixture.launch(kernel, 8) == CL_SUCCESS);
}

TEST_CASE("a build calls back, and its log has the user's line numbers") {
  KitFixture fixture("intel-iris-xe");
  cl_program program = fixture.program("\n\nkernel void k(global double* x) {}");
  int calls = 0;
  const auto count = [](cl_program, void* counter) { ++*static_cast<int*>(counter); };
  CHECK(clBuildProgram(program, 0, nullptr, "", count, &calls) == CL_BUILD_PROGRAM_FAILURE);
  CHECK(calls == 1);
  CHECK_THAT(text_answer(clGetProgramBuildInfo, program, fixture.device, CL_PROGRAM_BUILD_LOG),
             mentions(":3:22: error"));
}

TEST_CASE("one kernel's limit and its code can be overridden") {
  KitFixture fixture("nvidia-h100", {"k:CL_KERNEL_WORK_GROUP_SIZE=64",
                                     "k:launch_group_over_kernel=CL_OUT_OF_RESOURCES"});
  cl_kernel kernel = fixture.kernel(plain_source);
  CHECK(number_answer(clGetKernelWorkGroupInfo, kernel, fixture.device,
                      CL_KERNEL_WORK_GROUP_SIZE) == 64);
  CHECK(fixture.launch(kernel, 64) == CL_SUCCESS);
  CHECK(fixture.launch(kernel, 128) == CL_OUT_OF_RESOURCES);
}

TEST_CASE("a launch is timed, and does not keep a released argument") {
  KitFixture fixture("nvidia-h100");
  cl_kernel kernel = fixture.kernel(plain_source);
  cl_event event = nullptr;
  REQUIRE(fixture.launch(kernel, 1, &event) == CL_SUCCESS);
  fixture.keep(event, clReleaseEvent);
  CHECK(number_answer(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START) <
        number_answer(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END));
  cl_mem brief = clCreateBuffer(fixture.context, 0, 4, nullptr, nullptr);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &brief);
  clReleaseMemObject(brief);
  CHECK(fixture.launch(kernel, 1) == CL_INVALID_MEM_OBJECT);
}

TEST_CASE("built-in and native kernels are as the persona offers them") {
  KitFixture fixture("pocl");
  const auto built_in = [&](const char* name) {
    return fixture.keep(
        clCreateProgramWithBuiltInKernels(fixture.context, 1, &fixture.device, name, &fixture.code),
        clReleaseProgram);
  };
  CHECK(built_in("no_such") == nullptr);
  CHECK(fixture.keep(clCreateKernel(built_in("pocl.add.i8"), "pocl.add.i8", nullptr),
                     clReleaseKernel) != nullptr);

  cl_mem buffer = fixture.buffer();
  void* argument = buffer;
  const void* place = &argument;
  const auto set_seven = [](void* arguments) { **static_cast<int**>(arguments) = 7; };
  REQUIRE(clEnqueueNativeKernel(fixture.queue, set_seven, &argument, sizeof argument, 1, &buffer,
                                &place, 0, nullptr, nullptr) == CL_SUCCESS);
  int result = 0;
  clEnqueueReadBuffer(fixture.queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, nullptr,
                      nullptr);
  CHECK(result == 7);
}

TEST_CASE("sub-groups divide a group") {
  KitFixture fixture("intel-iris-xe");
  cl_kernel kernel = fixture.kernel(
      "kernel __attribute__((intel_reqd_sub_group_size(16))) void k(global int* x) { x[0] = "
      "intel_sub_group_shuffle(x[1], 0u); }");
  const std::size_t items = 40;
  CHECK(number_answer(clGetKernelSubGroupInfo, kernel, fixture.device,
                      CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof items, &items) == 16);
  CHECK(number_answer(clGetKernelSubGroupInfo, kernel, fixture.device,
                      CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof items, &items) == 3);
}
