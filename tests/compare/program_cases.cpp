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

cl_program from_source(Rig& r, const std::string& source) {
  const char* text = source.c_str();
  cl_program program = clCreateProgramWithSource(r.context, 1, &text, nullptr, &r.code);
  Rig::step("source", r.code);
  return program;
}

cl_program built(Rig& r, const std::string& source, const char* options = "") {
  cl_program program = from_source(r, source);
  Rig::step("build", clBuildProgram(program, 1, &r.device, options, nullptr, nullptr));
  return program;
}

std::string build_body(Rig& r, const std::string& body, const char* options = "") {
  built(r, "kernel void k(global int* out) {\n" + body + "\n}", options);
  return "ok";
}

/// Whether the preprocessor finds the condition true.
std::string holds(Rig& r, const std::string& condition) {
  return build_body(r, "#if !(" + condition + ")\n#error no\n#endif");
}

cl_program compiled(Rig& r, const std::string& source, const char* options = "") {
  cl_program program = from_source(r, source);
  Rig::step("compile", clCompileProgram(program, 1, &r.device, options, 0, nullptr, nullptr,
                                        nullptr, nullptr));
  return program;
}

std::string linked(Rig& r, const std::vector<cl_program>& inputs, const char* options = "") {
  clLinkProgram(r.context, 1, &r.device, options, inputs.size(), inputs.data(), nullptr, nullptr,
                &r.code);
  return said(r.code);
}

cl_program common_program(Rig& r) {
  static cl_program program = built(r, common_source);
  return program;
}

cl_kernel kernel_of(Rig& r, cl_program program, const char* name) {
  cl_kernel kernel = clCreateKernel(program, name, &r.code);
  Rig::step("kernel", r.code);
  cl_mem out = r.buffer();
  Rig::step("argument", clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
  return kernel;
}

cl_kernel common(Rig& r, const char* name) { return kernel_of(r, common_program(r), name); }

std::string launch(Rig& r, cl_kernel kernel, cl_uint dimensions, const size_t* global,
                   const size_t* local) {
  return r.ran(clEnqueueNDRangeKernel(r.queue, kernel, dimensions, nullptr, global, local, 0,
                                      nullptr, &r.event));
}

std::string launch_one_group(Rig& r, Box group) {
  return launch(r, common(r, "plain"), 3, group, group);
}

std::string launch_with_scratch(Rig& r, size_t size) {
  cl_kernel kernel = common(r, "scratch");
  Rig::step("argument", clSetKernelArg(kernel, 1, size, nullptr));
  return launch(r, kernel, 1, Box(1), Box(1));
}

std::string launch_with_local_array(Rig& r, size_t size) {
  const std::string source = "kernel void k(global int* out) {\n  volatile local char all[" +
                             std::to_string(size) +
                             "];\n  all[get_global_id(0)] = 1;\n  barrier(CLK_LOCAL_MEM_FENCE);\n  "
                             "out[0] = all[get_local_id(0)];\n}";
  return launch(r, kernel_of(r, built(r, source), "k"), 1, Box(1), Box(1));
}

std::string group_answer(Rig& r, const char* name, cl_uint id) {
  size_t values[3] = {};
  Rig::step("query", clGetKernelWorkGroupInfo(common(r, name), r.device, id, sizeof values, values,
                                              nullptr));
  return std::to_string(values[0]) + ' ' + std::to_string(values[1]) + ' ' +
         std::to_string(values[2]);
}

std::string argument_name(Rig& r, cl_kernel kernel, cl_uint index) {
  Rig::step("query", clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, 64, r.host, nullptr));
  return r.host;
}

std::string from_binary(Rig& r, const std::string& binary) {
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_program program =
      clCreateProgramWithBinary(r.context, 1, &r.device, &size, &bytes, nullptr, &r.code);
  Rig::step("binary", r.code);
  Rig::step("build", clBuildProgram(program, 1, &r.device, "", nullptr, nullptr));
  return launch(r, kernel_of(r, program, "plain"), 1, Box(1), nullptr);
}

std::string own_binary(Rig& r) {
  size_t size = 0;
  Rig::step("size", clGetProgramInfo(common_program(r), CL_PROGRAM_BINARY_SIZES, sizeof size, &size,
                                     nullptr));
  std::string binary(size, '\0');
  char* place = binary.data();
  Rig::step("bytes", clGetProgramInfo(common_program(r), CL_PROGRAM_BINARIES, sizeof place, &place,
                                      nullptr));
  return binary;
}

constexpr const char* caller =
    "int far(int x);\nkernel void k(global int* out) { out[0] = far(out[1]); }";
constexpr const char* callee = "int far(int x) { return x + 1; }";

}  // namespace

// clang-format off
std::vector<Case> program_cases() {
  return {
    CASE("kernel's group size", return group_answer(r, "plain", CL_KERNEL_WORK_GROUP_SIZE)),
    CASE("kernel's preferred multiple", return group_answer(r, "plain", CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)),
    CASE("kernel's required size", return group_answer(r, "fixed", CL_KERNEL_COMPILE_WORK_GROUP_SIZE)),
    CASE("kernel's global size", return group_answer(r, "plain", CL_KERNEL_GLOBAL_WORK_SIZE)),
    CASE("kernel of another name", return r.created(clCreateKernel(common_program(r), "Plain", &r.code))),
    CASE("kernel of an unbuilt program", return r.created(clCreateKernel(from_source(r, common_source), "plain", &r.code))),
    CASE("room for too few kernels", cl_kernel two[8]; return said(clCreateKernelsInProgram(common_program(r), 2, two, nullptr))),
    CASE("argument's name without the option", return argument_name(r, common(r, "values"), 1)),
    CASE("argument past the last", return said(clSetKernelArg(common(r, "values"), 7, 4, r.host))),
    CASE("short for an int", return said(clSetKernelArg(common(r, "values"), 1, 2, r.host))),
    CASE("long for an int", return said(clSetKernelArg(common(r, "values"), 1, 8, r.host))),
    CASE("null for an int", return said(clSetKernelArg(common(r, "values"), 1, 4, nullptr))),
    CASE("small struct", return said(clSetKernelArg(common(r, "values"), 2, 8, r.host))),
    CASE("large struct", return said(clSetKernelArg(common(r, "values"), 2, 16, r.host))),
    CASE("half a buffer handle", return said(clSetKernelArg(common(r, "plain"), 0, 4, r.host))),
    CASE("null buffer", return said(clSetKernelArg(common(r, "plain"), 0, sizeof(cl_mem), nullptr))),
    CASE("value for local memory", return said(clSetKernelArg(common(r, "scratch"), 1, 16, r.host))),
    CASE("no bytes of local memory", return said(clSetKernelArg(common(r, "scratch"), 1, 0, nullptr))),

    CASE("launch with an unset argument", return launch(r, common(r, "values"), 1, Box(1), nullptr)),
    CASE("launch in no dimensions", return launch(r, common(r, "plain"), 0, Box(1), nullptr)),
    CASE("launch in five dimensions", const size_t ones[] = {1, 1, 1, 1, 1}; return launch(r, common(r, "plain"), 5, ones, nullptr)),
    CASE("launch of no work", return launch(r, common(r, "plain"), 2, Box(4, 0), nullptr)),
    CASE("launch of the device's largest group", return launch_one_group(r, {r.limit(CL_DEVICE_MAX_WORK_GROUP_SIZE)})),
    CASE("group over the first dimension", return launch_one_group(r, {2 * r.limit(CL_DEVICE_MAX_WORK_ITEM_SIZES)})),
    CASE("group over the third dimension", return launch_one_group(r, {1, 1, 2 * r.limit(CL_DEVICE_MAX_WORK_ITEM_SIZES, 2)})),
    CASE("group over the device's total", return launch_one_group(r, {r.limit(CL_DEVICE_MAX_WORK_GROUP_SIZE) / 2, 3})),
    CASE("uneven groups", return launch(r, common(r, "plain"), 1, Box(10), Box(4))),
    CASE("the required group", return launch(r, common(r, "fixed"), 2, Box(8, 2), Box(4, 2))),
    CASE("another than the required group", return launch(r, common(r, "fixed"), 2, Box(8, 2), Box(2, 2))),
    CASE("no group where one is required", return launch(r, common(r, "fixed"), 2, Box(8, 2), nullptr)),
    CASE("local argument of half the limit", return launch_with_scratch(r, r.limit(CL_DEVICE_LOCAL_MEM_SIZE) / 2)),
    CASE("local argument at the limit", return launch_with_scratch(r, r.limit(CL_DEVICE_LOCAL_MEM_SIZE))),
    CASE("local argument over the limit", return launch_with_scratch(r, r.limit(CL_DEVICE_LOCAL_MEM_SIZE) * 3 / 2)),
    CASE("local array of half the limit", return launch_with_local_array(r, r.limit(CL_DEVICE_LOCAL_MEM_SIZE) / 2)),
    CASE("local array at the limit", return launch_with_local_array(r, r.limit(CL_DEVICE_LOCAL_MEM_SIZE))),
    CASE("local array of 64 KiB", return launch_with_local_array(r, 64 << 10)),
    CASE("local array of four times the limit", return launch_with_local_array(r, r.limit(CL_DEVICE_LOCAL_MEM_SIZE) * 4)),
    CASE("local array of eight times the limit", return launch_with_local_array(r, r.limit(CL_DEVICE_LOCAL_MEM_SIZE) * 8)),
    CASE("local array over the limit", return launch_with_local_array(r, r.limit(CL_DEVICE_LOCAL_MEM_SIZE) * 3 / 2)),

    CASE("program from its own binary", return from_binary(r, own_binary(r))),
    CASE("argument's name with the option", return argument_name(r, kernel_of(r, built(r, common_source, "-cl-kernel-arg-info"), "values"), 2)),
    CASE("second build with a kernel alive", cl_program program = built(r, common_source); kernel_of(r, program, "plain"); return said(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr))),
    CASE("syntax error", return build_body(r, "out[0] = ;")),
    CASE("double arithmetic", return build_body(r, "double x = out[1]; out[0] = x * x;")),
    CASE("half arithmetic", return build_body(r, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nhalf x = out[1]; out[0] = x * x;")),
    CASE("inline PTX", return build_body(r, "int id; asm(\"mov.u32 %0, %%warpid;\" : \"=r\"(id)); out[0] = id;")),
    CASE("AMD's bit field extraction", return build_body(r, "out[0] = amd_bfe((uint)out[1], 1u, 2u);")),
    CASE("undefined function", built(r, caller); return "ok"),
    CASE("unknown option", return build_body(r, "", "-cl-make-it-so")),
    CASE("NVIDIA's verbose option", return build_body(r, "", "-cl-nv-verbose")),
    CASE("standard options", return build_body(r, "out[0] = N;", "-cl-mad-enable -cl-fast-relaxed-math -w -D N=2")),
    CASE("OpenCL C 1.1", return build_body(r, "", "-cl-std=CL1.1")),
    CASE("OpenCL C 2.0", return build_body(r, "", "-cl-std=CL2.0")),
    CASE("OpenCL C 3.0", return build_body(r, "", "-cl-std=CL3.0")),
    CASE("OpenCL C 7.1", return build_body(r, "", "-cl-std=CL7.1")),
    CASE("default language is 3.0", return holds(r, "__OPENCL_C_VERSION__ == 300")),
    CASE("NVIDIA's macro", return holds(r, "defined __NV_CL_C_VERSION")),
    CASE("image macro", return holds(r, "defined __IMAGE_SUPPORT__")),
    CASE("fp16 macro", return holds(r, "defined cl_khr_fp16")),
    CASE("syntax error in a compilation", compiled(r, "int broken("); return "ok"),
    CASE("unknown option in a compilation", compiled(r, callee, "-cl-make-it-so"); return "ok"),
    CASE("link of two parts", return linked(r, {compiled(r, caller), compiled(r, callee)})),
    CASE("link with a part missing", return linked(r, {compiled(r, caller)})),
    CASE("link with an unknown option", return linked(r, {compiled(r, caller), compiled(r, callee)}, "-cl-make-it-so")),
  };
}
// clang-format on
