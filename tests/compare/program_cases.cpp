// Boundary cases for builds, kernels and launches. No kernel touches memory that it does not own.

#include "fixture.hpp"

namespace {

constexpr const char* common_source = R"(
typedef struct { int a; int b; int c; } Three;
kernel void plain(global int* out) { out[0] = 1; }
kernel void values(global int* out, int one, Three three) { out[0] = one + three.c; }
kernel void scratch(global int* out, local int* shared) {
  shared[0] = 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = shared[0];
}
kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(global int* out) { out[0] = 3; }
)";

cl_program from_source(Fixture& f, const std::string& source) {
  const char* text = source.c_str();
  cl_program program = clCreateProgramWithSource(f.context, 1, &text, nullptr, &f.code);
  Fixture::require_success("source", f.code);
  return program;
}

cl_program built(Fixture& f, const std::string& source, const char* options = "") {
  cl_program program = from_source(f, source);
  Fixture::require_success("build",
                           clBuildProgram(program, 1, &f.device, options, nullptr, nullptr));
  return program;
}

std::string build_body(Fixture& f, const std::string& body, const char* options = "") {
  built(f, "kernel void k(global int* out) {\n" + body + "\n}", options);
  return "ok";
}

/// Whether the preprocessor finds the condition true.
std::string check_condition(Fixture& f, const std::string& condition) {
  return build_body(f, "#if !(" + condition + ")\n#error no\n#endif");
}

cl_program compiled(Fixture& f, const std::string& source, const char* options = "") {
  cl_program program = from_source(f, source);
  Fixture::require_success("compile", clCompileProgram(program, 1, &f.device, options, 0, nullptr,
                                                       nullptr, nullptr, nullptr));
  return program;
}

std::string linked(Fixture& f, const std::vector<cl_program>& inputs, const char* options = "") {
  clLinkProgram(f.context, 1, &f.device, options, inputs.size(), inputs.data(), nullptr, nullptr,
                &f.code);
  return code_text(f.code);
}

cl_program common_program(Fixture& f) {
  static cl_program program = built(f, common_source);
  return program;
}

cl_kernel kernel_of(Fixture& f, cl_program program, const char* name) {
  cl_kernel kernel = clCreateKernel(program, name, &f.code);
  Fixture::require_success("kernel", f.code);
  cl_mem out = f.buffer();
  Fixture::require_success("argument", clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
  return kernel;
}

cl_kernel common(Fixture& f, const char* name) { return kernel_of(f, common_program(f), name); }

std::string launch(Fixture& f, cl_kernel kernel, cl_uint dimensions, const size_t* global,
                   const size_t* local) {
  return f.enqueued(clEnqueueNDRangeKernel(f.queue, kernel, dimensions, nullptr, global, local, 0,
                                           nullptr, &f.event));
}

std::string launch_one_work_group(Fixture& f, Size3 group) {
  return launch(f, common(f, "plain"), 3, group, group);
}

std::string launch_with_scratch(Fixture& f, size_t size) {
  cl_kernel kernel = common(f, "scratch");
  Fixture::require_success("argument", clSetKernelArg(kernel, 1, size, nullptr));
  return launch(f, kernel, 1, Size3(1), Size3(1));
}

std::string launch_with_local_array(Fixture& f, size_t size) {
  const std::string source = "kernel void k(global int* out) {\n  volatile local char all[" +
                             std::to_string(size) +
                             "];\n  all[get_global_id(0)] = 1;\n  barrier(CLK_LOCAL_MEM_FENCE);\n  "
                             "out[0] = all[get_local_id(0)];\n}";
  return launch(f, kernel_of(f, built(f, source), "k"), 1, Size3(1), Size3(1));
}

std::string work_group_info(Fixture& f, const char* name, cl_uint id) {
  size_t values[3] = {};
  Fixture::require_success("query", clGetKernelWorkGroupInfo(common(f, name), f.device, id,
                                                             sizeof values, values, nullptr));
  return std::to_string(values[0]) + ' ' + std::to_string(values[1]) + ' ' +
         std::to_string(values[2]);
}

std::string argument_name(Fixture& f, cl_kernel kernel, cl_uint index) {
  Fixture::require_success(
      "query", clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, 64, f.host, nullptr));
  return f.host;
}

std::string from_binary(Fixture& f, const std::string& binary) {
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_program program =
      clCreateProgramWithBinary(f.context, 1, &f.device, &size, &bytes, nullptr, &f.code);
  Fixture::require_success("binary", f.code);
  Fixture::require_success("build", clBuildProgram(program, 1, &f.device, "", nullptr, nullptr));
  return launch(f, kernel_of(f, program, "plain"), 1, Size3(1), nullptr);
}

std::string own_binary(Fixture& f) {
  size_t size = 0;
  Fixture::require_success("size", clGetProgramInfo(common_program(f), CL_PROGRAM_BINARY_SIZES,
                                                    sizeof size, &size, nullptr));
  std::string binary(size, '\0');
  char* place = binary.data();
  Fixture::require_success("bytes", clGetProgramInfo(common_program(f), CL_PROGRAM_BINARIES,
                                                     sizeof place, &place, nullptr));
  return binary;
}

constexpr const char* caller =
    "int far(int x);\nkernel void k(global int* out) { out[0] = far(out[1]); }";
constexpr const char* callee = "int far(int x) { return x + 1; }";

}  // namespace

// clang-format off
std::vector<Case> program_cases() {
  return {
    CASE("kernel's group size", return work_group_info(f, "plain", CL_KERNEL_WORK_GROUP_SIZE)),
    CASE("kernel's preferred multiple", return work_group_info(f, "plain", CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)),
    CASE("kernel's required size", return work_group_info(f, "fixed", CL_KERNEL_COMPILE_WORK_GROUP_SIZE)),
    CASE("kernel's global size", return work_group_info(f, "plain", CL_KERNEL_GLOBAL_WORK_SIZE)),
    CASE("kernel of another name", return f.created(clCreateKernel(common_program(f), "Plain", &f.code))),
    CASE("kernel of an unbuilt program", return f.created(clCreateKernel(from_source(f, common_source), "plain", &f.code))),
    CASE("room for too few kernels", cl_kernel two[8]; return code_text(clCreateKernelsInProgram(common_program(f), 2, two, nullptr))),
    CASE("argument's name without the option", return argument_name(f, common(f, "values"), 1)),
    CASE("argument past the last", return code_text(clSetKernelArg(common(f, "values"), 7, 4, f.host))),
    CASE("short for an int", return code_text(clSetKernelArg(common(f, "values"), 1, 2, f.host))),
    CASE("long for an int", return code_text(clSetKernelArg(common(f, "values"), 1, 8, f.host))),
    CASE("null for an int", return code_text(clSetKernelArg(common(f, "values"), 1, 4, nullptr))),
    CASE("small struct", return code_text(clSetKernelArg(common(f, "values"), 2, 8, f.host))),
    CASE("large struct", return code_text(clSetKernelArg(common(f, "values"), 2, 16, f.host))),
    CASE("half a buffer handle", return code_text(clSetKernelArg(common(f, "plain"), 0, 4, f.host))),
    CASE("null buffer", return code_text(clSetKernelArg(common(f, "plain"), 0, sizeof(cl_mem), nullptr))),
    CASE("value for local memory", return code_text(clSetKernelArg(common(f, "scratch"), 1, 16, f.host))),
    CASE("no bytes of local memory", return code_text(clSetKernelArg(common(f, "scratch"), 1, 0, nullptr))),

    CASE("launch with an unset argument", return launch(f, common(f, "values"), 1, Size3(1), nullptr)),
    CASE("launch in no dimensions", return launch(f, common(f, "plain"), 0, Size3(1), nullptr)),
    CASE("launch in five dimensions", const size_t ones[] = {1, 1, 1, 1, 1}; return launch(f, common(f, "plain"), 5, ones, nullptr)),
    CASE("launch of no work", return launch(f, common(f, "plain"), 2, Size3(4, 0), nullptr)),
    CASE("launch of the device's largest group", return launch_one_work_group(f, {f.limit(CL_DEVICE_MAX_WORK_GROUP_SIZE)})),
    CASE("group over the first dimension", return launch_one_work_group(f, {2 * f.limit(CL_DEVICE_MAX_WORK_ITEM_SIZES)})),
    CASE("group over the third dimension", return launch_one_work_group(f, {1, 1, 2 * f.limit(CL_DEVICE_MAX_WORK_ITEM_SIZES, 2)})),
    CASE("group over the device's total", return launch_one_work_group(f, {f.limit(CL_DEVICE_MAX_WORK_GROUP_SIZE) / 2, 3})),
    CASE("uneven groups", return launch(f, common(f, "plain"), 1, Size3(10), Size3(4))),
    CASE("the required group", return launch(f, common(f, "fixed"), 2, Size3(8, 2), Size3(4, 2))),
    CASE("another than the required group", return launch(f, common(f, "fixed"), 2, Size3(8, 2), Size3(2, 2))),
    CASE("no group where one is required", return launch(f, common(f, "fixed"), 2, Size3(8, 2), nullptr)),
    CASE("local argument of half the limit", return launch_with_scratch(f, f.limit(CL_DEVICE_LOCAL_MEM_SIZE) / 2)),
    CASE("local argument at the limit", return launch_with_scratch(f, f.limit(CL_DEVICE_LOCAL_MEM_SIZE))),
    CASE("local argument over the limit", return launch_with_scratch(f, f.limit(CL_DEVICE_LOCAL_MEM_SIZE) * 3 / 2)),
    CASE("local array of half the limit", return launch_with_local_array(f, f.limit(CL_DEVICE_LOCAL_MEM_SIZE) / 2)),
    CASE("local array at the limit", return launch_with_local_array(f, f.limit(CL_DEVICE_LOCAL_MEM_SIZE))),
    CASE("local array of 64 KiB", return launch_with_local_array(f, 64 << 10)),
    CASE("local array of four times the limit", return launch_with_local_array(f, f.limit(CL_DEVICE_LOCAL_MEM_SIZE) * 4)),
    CASE("local array of eight times the limit", return launch_with_local_array(f, f.limit(CL_DEVICE_LOCAL_MEM_SIZE) * 8)),
    CASE("local array over the limit", return launch_with_local_array(f, f.limit(CL_DEVICE_LOCAL_MEM_SIZE) * 3 / 2)),

    CASE("program from its own binary", return from_binary(f, own_binary(f))),
    CASE("argument's name with the option", return argument_name(f, kernel_of(f, built(f, common_source, "-cl-kernel-arg-info"), "values"), 2)),
    CASE("second build with a kernel alive", cl_program program = built(f, common_source); kernel_of(f, program, "plain"); return code_text(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr))),
    CASE("syntax error", return build_body(f, "out[0] = ;")),
    CASE("integer into a pointer", return build_body(f, "global int* other = (ulong)out; other[0] = 2;")),
    CASE("pointer to a scalar for a vector", return build_body(f, "global int2* pair = out; pair[0] = 2;")),
    CASE("implicit int", return build_body(f, "volatile two = 2; out[0] = two;")),
    CASE("declaration after a case", return build_body(f, "switch (out[1]) { case 0: int two = 2; out[0] = two; }")),
    CASE("double arithmetic", return build_body(f, "double x = out[1]; out[0] = x * x;")),
    CASE("half arithmetic", return build_body(f, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nhalf x = out[1]; out[0] = x * x;")),
    CASE("inline PTX", return build_body(f, "int id; asm(\"mov.u32 %0, %%warpid;\" : \"=r\"(id)); out[0] = id;")),
    CASE("AMD's bit field extraction", return build_body(f, "out[0] = amd_bfe((uint)out[1], 1u, 2u);")),
    CASE("undefined function", built(f, caller); return "ok"),
    CASE("unknown option", return build_body(f, "", "-cl-make-it-so")),
    CASE("NVIDIA's verbose option", return build_body(f, "", "-cl-nv-verbose")),
    CASE("standard options", return build_body(f, "out[0] = N;", "-cl-mad-enable -cl-fast-relaxed-math -w -D N=2")),
    CASE("OpenCL C 1.1", return build_body(f, "", "-cl-std=CL1.1")),
    CASE("OpenCL C 2.0", return build_body(f, "", "-cl-std=CL2.0")),
    CASE("OpenCL C 3.0", return build_body(f, "", "-cl-std=CL3.0")),
    CASE("OpenCL C 7.1", return build_body(f, "", "-cl-std=CL7.1")),
    CASE("default language is 3.0", return check_condition(f, "__OPENCL_C_VERSION__ == 300")),
    CASE("NVIDIA's macro", return check_condition(f, "defined __NV_CL_C_VERSION")),
    CASE("image macro", return check_condition(f, "defined __IMAGE_SUPPORT__")),
    CASE("fp16 macro", return check_condition(f, "defined cl_khr_fp16")),
    CASE("syntax error in a compilation", compiled(f, "int broken("); return "ok"),
    CASE("unknown option in a compilation", compiled(f, callee, "-cl-make-it-so"); return "ok"),
    CASE("link of two parts", return linked(f, {compiled(f, caller), compiled(f, callee)})),
    CASE("link with a part missing", return linked(f, {compiled(f, caller)})),
    CASE("link with an unknown option", return linked(f, {compiled(f, caller), compiled(f, callee)}, "-cl-make-it-so")),
  };
}
// clang-format on
