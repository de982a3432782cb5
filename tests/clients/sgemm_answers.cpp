// Runs CLBlast's SGEMM, and prints what the driver says of each program and kernel that it builds.
// The two OpenCL functions below stand between CLBlast and the loader.

#include <clblast_c.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <string>
#include <vector>

namespace {

cl_device_id device = nullptr;

template <class Function, class... Subjects>
std::string text_of(Function function, Subjects... subjects) {
  size_t size = 1;
  function(subjects..., 0, nullptr, &size);
  std::vector<char> text(size + 1);
  function(subjects..., size, text.data(), nullptr);
  return text.data();
}

void print_kernel(cl_kernel kernel) {
  cl_uint arguments = 0;
  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, nullptr);
  std::printf("kernel %s, %u arguments:",
              text_of(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME).c_str(), arguments);
  for (cl_uint id = CL_KERNEL_WORK_GROUP_SIZE; id <= CL_KERNEL_GLOBAL_WORK_SIZE; ++id) {
    std::array<size_t, 3> value{};
    const cl_int code =
        clGetKernelWorkGroupInfo(kernel, device, id, sizeof value, value.data(), nullptr);
    std::printf(" [%d %zu %zu %zu]", code, value[0], value[1], value[2]);
  }
  std::puts("");
}

}  // namespace

#pragma GCC visibility push(default)

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
  const auto real = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  const cl_int code = real(program, count, devices, options, notify, data);
  std::printf("build: %d\n%s\n", code,
              text_of(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG).c_str());
  const std::string source = text_of(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  for (const char* path : {"SUBGROUP_SHUFFLING_NVIDIA_POST_VOLTA",
                           "SUBGROUP_SHUFFLING_NVIDIA_PRE_VOLTA", "SUBGROUP_SHUFFLING_INTEL"}) {
    if (source.find(std::string("#define ") + path + " 1") != std::string::npos)
      std::printf("path: %s\n", path);
  }
  std::array<cl_kernel, 64> kernels{};
  clCreateKernelsInProgram(program, kernels.size(), kernels.data(), nullptr);
  for (cl_kernel kernel : kernels) {
    if (kernel == nullptr) break;
    print_kernel(kernel);
    clReleaseKernel(kernel);
  }
  return code;
}

/// First tries a work-group of 16384 items, which the device should refuse.
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* group,
                              cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  const auto real = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(
      dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
  const std::array<size_t, 2> huge{128, 128};
  std::printf("launch in groups of 128x128: %d\n",
              real(queue, kernel, 2, nullptr, huge.data(), huge.data(), 0, nullptr, nullptr));
  return real(queue, kernel, dimensions, offset, global, group, wait_count, wait_list, event);
}

#pragma GCC visibility pop

int main() {
  constexpr size_t side = 64;
  cl_platform_id platform = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  std::vector<float> matrix(side * side, 2);
  const size_t bytes = matrix.size() * sizeof(float);
  std::array<cl_mem, 3> buffers{};
  for (cl_mem& buffer : buffers)
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, matrix.data(), nullptr);
  const CLBlastStatusCode status = CLBlastSgemm(
      CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, side, side, side, 1,
      buffers[0], 0, side, buffers[1], 0, side, 0, buffers[2], 0, side, &queue, nullptr);
  clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, bytes, matrix.data(), 0, nullptr, nullptr);
  std::printf("status: %d, last element: %g\n", status, matrix.back());
  return status == CLBlastSuccess ? 0 : 1;
}
