#include "recorder/probes/programs.hpp"

#include "persona/model/compiler_facts.hpp"
#include "support/format.hpp"

namespace clpersona::recorder {
namespace {

constexpr const char* common_source = R"(
typedef struct { int a; int b; int c; } Three;
kernel void plain(global int* out) { out[0] = 1; }
kernel void idle(global int* out, int unused) {}
kernel void values(global int* out, int one, VECTOR three, Three whole) {
  out[0] = one + three.z + whole.c;
}
kernel void scratch(global int* out, local int* shared) {
  shared[0] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = shared[0];
}
kernel void table(global int* out, constant int* entries) { out[0] = entries[0]; }
kernel __attribute__((reqd_work_group_size(2, 2, 1))) void fixed(global int* out) { out[0] = 1; }
#if IMAGES
kernel void picture(global int* out, read_only image2d_t image, sampler_t sampler) {
  out[0] = read_imagef(image, sampler, (int2)(0, 0)).x;
}
#endif
)";

}  // namespace

cl_program program_of(ProbeContext& b, const std::string& source) {
  require(b.number(CL_DEVICE_COMPILER_AVAILABLE) != 0);
  const char* text = source.c_str();
  return b.prepared(
      [&] { return b.cl.clCreateProgramWithSource(b.context(), 1, &text, nullptr, &b.code); });
}

cl_int build(ProbeContext& b, cl_program program, const std::string& options) {
  return b.cl.clBuildProgram(program, 1, &b.device, options.c_str(), nullptr, nullptr);
}

cl_int compile(ProbeContext& b, cl_program program, const std::string& options) {
  require(b.version() >= 120);
  return b.cl.clCompileProgram(program, 1, &b.device, options.c_str(), 0, nullptr, nullptr, nullptr,
                               nullptr);
}

cl_program built(ProbeContext& b, const std::string& source, const std::string& options) {
  cl_program program = program_of(b, source);
  b.prepare([&] { return build(b, program, options); });
  return program;
}

cl_program compiled(ProbeContext& b, const std::string& source) {
  cl_program program = program_of(b, source);
  b.prepare([&] { return compile(b, program); });
  return program;
}

std::string build_log(ProbeContext& b, cl_program program) {
  return text_answer(b.cl.clGetProgramBuildInfo, program, b.device, CL_PROGRAM_BUILD_LOG);
}

cl_kernel kernel_of(ProbeContext& b, cl_program program, const char* name) {
  cl_kernel kernel = b.prepared([&] { return b.cl.clCreateKernel(program, name, &b.code); });
  cl_mem out = b.buffer();
  b.prepare([&] { return b.cl.clSetKernelArg(kernel, 0, sizeof(cl_mem), &out); });
  return kernel;
}

cl_kernel common_kernel(ProbeContext& b, const char* name) {
  cl_program& program = b.common_program();
  if (program == nullptr) {
    program = built(b, common_source,
                    format("-DVECTOR=int{} -DIMAGES={}", b.version() >= 110 ? 3 : 4,
                           b.number(CL_DEVICE_IMAGE_SUPPORT)));
    b.cl.clRetainProgram(program);
  }
  return kernel_of(b, program, name);
}

std::string local_array_source(std::uint64_t bytes) {
  return format(
      "kernel void k(global int* out) {{\n  volatile local int all[{}];\n"
      "  all[get_global_id(0)] = 1;\n  barrier(CLK_LOCAL_MEM_FENCE);\n  out[0] = all[out[0] & "
      "1];\n}}",
      bytes / sizeof(cl_int));
}

std::uint64_t oversized_local_bytes(const ProbeContext& b) {
  return 2 *
         std::max(
             b.number(CL_DEVICE_LOCAL_MEM_SIZE),
             persona::CompilerFacts(b.recorded).number(persona::CompilerFact::local_array_limit));
}

cl_int launch(ProbeContext& b, cl_kernel kernel, cl_uint dimensions, const std::size_t* global,
              const std::size_t* group) {
  return b.cl.clEnqueueNDRangeKernel(b.queue(), kernel, dimensions, nullptr, global, group, 0,
                                     nullptr, b.event());
}

bool takes_language(const ProbeContext& b, std::string_view name) {
  return persona::CompilerFacts(b.recorded).lists(persona::CompilerFact::languages, name);
}

}  // namespace clpersona::recorder
