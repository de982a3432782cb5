// Creating kernels, and the queries of kernels and their arguments.

#include "mockicd/program/kernel.hpp"

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/program/kernel_limits.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

using persona::Parameter;

void require_signature(const Kernel& kernel) {
  if (!kernel.first().built.is_built_in) return;
  cannot_model("built-in-kernel", CL_INVALID_OPERATION,
               "the arguments of the built-in kernel {} are not known", kernel.name());
}

std::string argument_count(Kernel& kernel) {
  require_signature(kernel);
  return bytes_of(static_cast<cl_uint>(kernel.arguments.size()));
}

std::string kernel_attributes(Kernel& kernel) {
  const KernelOnDevice& first = kernel.first();
  const bool is_reported =
      first.built.recorded != nullptr ||
      first.device.target().facts.flag(persona::CompilerFact::kernel_attributes_reported);
  return persona::text_bytes(is_reported ? kernel.signature().attributes : "");
}

constexpr ObjectQuery<Kernel> kernel_queries[] = {
    {CL_KERNEL_FUNCTION_NAME, 100, [](Kernel& it) { return persona::text_bytes(it.name()); }},
    {CL_KERNEL_NUM_ARGS, 100, argument_count},
    {CL_KERNEL_REFERENCE_COUNT, 100, [](Kernel& it) { return bytes_of(it.references()); }},
    {CL_KERNEL_CONTEXT, 100, [](Kernel& it) { return handle_bytes(it.context.get()); }},
    {CL_KERNEL_PROGRAM, 100, [](Kernel& it) { return handle_bytes(it.program.get()); }},
    {CL_KERNEL_ATTRIBUTES, 120, kernel_attributes},
};

constexpr ObjectQuery<const Parameter> parameter_queries[] = {
    {CL_KERNEL_ARG_ADDRESS_QUALIFIER, 100,
     [](const Parameter& it) { return bytes_of(it.address); }},
    {CL_KERNEL_ARG_ACCESS_QUALIFIER, 100, [](const Parameter& it) { return bytes_of(it.access); }},
    {CL_KERNEL_ARG_TYPE_NAME, 100,
     [](const Parameter& it) { return persona::text_bytes(it.type_name); }},
    {CL_KERNEL_ARG_TYPE_QUALIFIER, 100,
     [](const Parameter& it) { return bytes_of(it.qualifiers); }},
    {CL_KERNEL_ARG_NAME, 100, [](const Parameter& it) { return persona::text_bytes(it.name); }},
};

/// Null if there is none, and the driver tolerates that.
const Build* executable_of(const Program& program) {
  if (const Build* build = program.executable()) return build;
  apply_rule(Rule::kernel_of_unbuilt_program, program.device(),
             "program has not been built successfully");
  return nullptr;
}

bool is_same_interface(const persona::KernelSignature& first,
                       const persona::KernelSignature& second) {
  return std::ranges::equal(first.parameters, second.parameters, {}, &Parameter::kind,
                            &Parameter::kind);
}

Ref<Kernel> make_kernel(Program& program, std::string_view name) {
  Ref<Kernel> kernel = create<Kernel>(program, name);
  for (const KernelOnDevice& entry : kernel->devices) {
    if (!is_same_interface(entry.built.code.signature, kernel->signature())) {
      reject("signatures-differ", CL_INVALID_KERNEL_DEFINITION,
             "the arguments of kernel {} differ between the devices", name);
    }
    for (const LimitViolation& violation : entry.built.limit_violations) {
      if (violation.due == Outcome::Stage::first_use) apply_limit_rule(violation, entry.device);
    }
  }
  return kernel;
}

void require_argument_info(const Kernel& kernel) {
  const KernelOnDevice& first = kernel.first();
  const persona::RecordedProgram* recorded = first.build->recorded;
  if (recorded != nullptr && !recorded->has_argument_info) {
    leave_unanswered(CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                     "the recorded driver had no argument information for this program");
  }
  if (first.built.code.unit->has_argument_info) return;
  apply_rule(Rule::argument_info_without_option, first.device,
             "the program was built without -cl-kernel-arg-info");
}

}  // namespace

CL_ENTRY cl_kernel CL_API_CALL clCreateKernel(cl_program program, const char* kernel_name,
                                              cl_int* errcode_ret) {
  return CL_CALL(program, kernel_name)(errcode_ret, [&] {
    auto& owner = from_handle<Program>(program);
    const Build* executable = executable_of(owner);
    if (executable == nullptr)
      reject("no-executable", CL_INVALID_PROGRAM_EXECUTABLE,
             "program has no executable, and so no kernels");
    const Build& build = *executable;
    if (kernel_name == nullptr) {
      apply_rule(Rule::kernel_null_name, owner.device(), "kernel_name is NULL");
      reject("null-name", CL_INVALID_VALUE, "no kernel can be created without kernel_name");
    }
    if (build.find(kernel_name) == nullptr) {
      std::vector<std::string> names;
      for (const BuiltKernel& kernel : build.kernels) names.push_back(kernel.name());
      apply_rule(Rule::kernel_unknown_name, owner.device(), "program has no kernel named {}{}",
                 kernel_name, suggestion(kernel_name, names));
      reject("unknown-kernel", CL_INVALID_KERNEL_NAME, "the unknown kernel {} cannot be created",
             kernel_name);
    }
    return make_kernel(owner, kernel_name)->retained_handle();
  });
}

CL_ENTRY cl_int CL_API_CALL clCreateKernelsInProgram(cl_program program, cl_uint num_kernels,
                                                     cl_kernel* kernels, cl_uint* num_kernels_ret) {
  return CL_CALL(program, num_kernels, kernels, num_kernels_ret)([&] {
    auto& owner = from_handle<Program>(program);
    const Build* executable = executable_of(owner);
    if (executable == nullptr) {
      if (num_kernels_ret != nullptr) *num_kernels_ret = 0;
      return;
    }
    const std::vector<BuiltKernel>& all = executable->kernels;
    if (kernels != nullptr && num_kernels < all.size()) {
      apply_rule(Rule::kernels_output_too_small, owner.device(),
                 "num_kernels ({}) is less than the number of kernels in program ({})", num_kernels,
                 all.size());
    }
    std::vector<Ref<Kernel>> made;
    while (kernels != nullptr && made.size() < std::min<std::size_t>(num_kernels, all.size())) {
      made.push_back(make_kernel(owner, all[made.size()].name()));
    }
    for (std::size_t index = 0; index < made.size(); ++index)
      kernels[index] = made[index]->retained_handle();
    if (num_kernels_ret != nullptr) *num_kernels_ret = static_cast<cl_uint>(all.size());
  });
}

CL_ENTRY cl_kernel CL_API_CALL clCloneKernel(cl_kernel source_kernel, cl_int* errcode_ret) {
  return CL_CALL(source_kernel)(errcode_ret, [&] {
    const auto& source = from_handle<Kernel>(source_kernel);
    if (source.first().device.api_version < 210) {
      apply_rule(Rule::kernel_clone_unsupported, source.first().device,
                 "this function needs OpenCL 2.1, and the platform is older");
    }
    return create<Kernel>(source)->retained_handle();
  });
}

CL_ENTRY cl_int CL_API_CALL clRetainKernel(cl_kernel kernel) {
  return CL_CALL(kernel)([&] { from_handle<Kernel>(kernel).retain(); });
}

CL_ENTRY cl_int CL_API_CALL clReleaseKernel(cl_kernel kernel) {
  return CL_CALL(kernel)([&] { from_handle<Kernel>(kernel).release(); });
}

CL_ENTRY cl_int CL_API_CALL clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name,
                                            size_t param_value_size, void* param_value,
                                            size_t* param_value_size_ret) {
  return CL_CALL(kernel, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    auto& asked = from_handle<Kernel>(kernel);
    answer_query(kernel_queries, asked, asked.first().device, param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

CL_ENTRY cl_int CL_API_CALL clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_index,
                                               cl_kernel_arg_info param_name,
                                               size_t param_value_size, void* param_value,
                                               size_t* param_value_size_ret) {
  return CL_CALL(kernel, arg_index, param_name, param_value_size, param_value,
                 param_value_size_ret)([&] {
    const auto& asked = from_handle<Kernel>(kernel);
    const Device& device = asked.first().device;
    require_version(device, 120);
    require_signature(asked);
    if (arg_index >= asked.arguments.size()) {
      return apply_rule(Rule::argument_info_bad_index, device,
                        "arg_index ({}) is out of range for kernel {}", arg_index, asked.name());
    }
    require_argument_info(asked);
    answer_query(parameter_queries, asked.signature().parameters[arg_index], device, param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

}  // namespace clpersona::mockicd
