// Kernels that exceed one of the device's limits. Each is built, created and launched, to find the
// stage at which the driver rejects it.

#include "recorder/probes/programs.hpp"
#include "support/format.hpp"

namespace clpersona::recorder {
namespace {

/// Larger sources take too long to compile.
constexpr std::uint64_t max_probed_arguments = 512;
constexpr std::uint64_t max_probed_bytes = std::uint64_t{1} << 20;

/// Sets the arguments after the first, and enqueues the kernel.
using LaunchFunction = std::function<cl_int(cl_kernel)>;

/// If `start` is null, the kernel is created but not launched.
Outcome build_and_launch(ProbeContext& probe, const std::string& source,
                         const LaunchFunction& start) {
  using Stage = Outcome::Stage;
  cl_program program = create_program(probe, source);
  if (const cl_int code = build(probe, program); code != CL_SUCCESS)
    return Outcome::of(code, Stage::build);
  if (const cl_int code = probe.adopt(probe.cl.clCreateKernel(program, "k", &probe.errcode));
      code != CL_SUCCESS) {
    return Outcome::of(code, Stage::first_use);
  }
  return start ? probe.wait_for_commands(
                     Outcome::of(start(create_kernel(probe, program)), Stage::enqueue))
               : Outcome{};
}

cl_int launch_one_item(ProbeContext& probe, cl_kernel kernel) {
  return launch(probe, kernel, 1, Size3(1, 1, 1), Size3(1, 1, 1));
}

Outcome build_and_launch_once(ProbeContext& probe, const std::string& source) {
  return build_and_launch(probe, source,
                          [&](cl_kernel kernel) { return launch_one_item(probe, kernel); });
}

/// A kernel with one more argument of a type than the query allows. In `use`, {} is its index.
Outcome with_one_too_many(ProbeContext& probe, cl_device_info query, const char* type,
                          const char* use, void* handle, std::string source = "") {
  const std::uint64_t count = probe.device_value(query) + 1;
  require(count > 1 && count <= max_probed_arguments);
  std::string body;
  source += "kernel void k(global int* out";
  for (std::uint64_t index = 0; index < count; ++index) {
    source += format(", {} a{}", type, index);
    body += format_arguments(use, fmt::make_format_args(index));
  }
  return build_and_launch(probe, format("{}) {{ {} }}", source, body), [&](cl_kernel kernel) {
    for (cl_uint index = 1; index <= count; ++index) {
      probe.set_up([&] { return probe.cl.clSetKernelArg(kernel, index, sizeof handle, &handle); });
    }
    return launch_one_item(probe, kernel);
  });
}

cl_mem argument_image(ProbeContext& probe) {
  require(probe.device_value(CL_DEVICE_IMAGE_SUPPORT) != 0);
  return probe.create([&] {
    return probe.cl.clCreateImage2D(probe.context(), CL_MEM_READ_WRITE, &default_format, 4, 4, 0,
                                    nullptr, &probe.errcode);
  });
}

Outcome with_large_struct(ProbeContext& probe) {
  const std::uint64_t size = probe.device_value(CL_DEVICE_MAX_PARAMETER_SIZE) + 256;
  require(size <= max_probed_bytes);
  const std::string source = format(
      "typedef struct {{ char bytes[{}]; }} Large;\n"
      "kernel void k(global int* out, Large large) {{ out[0] = large.bytes[{}]; }}",
      size, size - 1);
  return build_and_launch(probe, source, [&](cl_kernel kernel) {
    probe.set_up([&] { return probe.cl.clSetKernelArg(kernel, 1, size, probe.host_memory()); });
    return launch_one_item(probe, kernel);
  });
}

Outcome with_large_constant(ProbeContext& probe) {
  const std::uint64_t size = probe.device_value(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) + 4096;
  require(size <= max_probed_bytes);
  return build_and_launch_once(
      probe, format("constant int all[{}] = {{1, 2}};\n"
                    "kernel void k(global int* out) {{ out[0] = all[get_global_id(0)]; }}",
                    size / sizeof(cl_int)));
}

Outcome with_large_required_work_group(ProbeContext& probe) {
  const Size3 local_size(probe.device_value(CL_DEVICE_MAX_WORK_GROUP_SIZE), 2, 1);
  const std::string source = format("__attribute__((reqd_work_group_size({}, 2, 1))) {}",
                                    local_size.items[0], trivial_source);
  return build_and_launch(probe, source, [&](cl_kernel kernel) {
    return launch(probe, kernel, 2, local_size, local_size);
  });
}

constexpr const char* recursive_source =
    "int grown(int n) { return n < 2 ? n : grown(n - 1) * grown(n - 2) + n; }\n"
    "kernel void k(global int* out) { out[0] = grown(out[0]); }";

}  // namespace

std::vector<Probe> kernel_limit_probes() {
  return {
      {Rule::build_undefined_function,
       [](ProbeContext& probe) { return build_and_launch(probe, calling_source, nullptr); }},
      {Rule::build_recursion,
       [](ProbeContext& probe) { return build_and_launch(probe, recursive_source, nullptr); }},
      {Rule::local_array_over_limit,
       [](ProbeContext& probe) {
         return build_and_launch_once(probe, local_array_source(oversized_local_bytes(probe)));
       }},
      {Rule::constant_array_over_limit, with_large_constant},
      {Rule::parameters_over_limit, with_large_struct},
      {Rule::constant_arguments_over_count,
       [](ProbeContext& probe) {
         return with_one_too_many(probe, CL_DEVICE_MAX_CONSTANT_ARGS, "constant int*",
                                  "out[0] += a{}[0];", probe.buffer());
       }},
      {Rule::read_images_over_count,
       [](ProbeContext& probe) {
         return with_one_too_many(
             probe, CL_DEVICE_MAX_READ_IMAGE_ARGS, "read_only image2d_t",
             "out[0] += read_imagef(a{}, near, (int2)(0, 0)).x;", argument_image(probe),
             "constant sampler_t near = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n");
       }},
      {Rule::write_images_over_count,
       [](ProbeContext& probe) {
         return with_one_too_many(probe, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "write_only image2d_t",
                                  "write_imagef(a{}, (int2)(0, 0), (float4)0);",
                                  argument_image(probe));
       }},
      {Rule::samplers_over_count,
       [](ProbeContext& probe) {
         cl_sampler sampler = probe.create([&] {
           return probe.cl.clCreateSampler(probe.context(), CL_FALSE, CL_ADDRESS_CLAMP,
                                           CL_FILTER_NEAREST, &probe.errcode);
         });
         return with_one_too_many(probe, CL_DEVICE_MAX_SAMPLERS, "sampler_t", "", sampler);
       }},
      {Rule::required_group_over_limit, with_large_required_work_group},
  };
}

}  // namespace clpersona::recorder
