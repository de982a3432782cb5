#include "recorder/capture/layer/kernel_description.hpp"

#include <algorithm>

#include "persona/model/capabilities.hpp"
#include "persona/spec/queries.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "support/error.hpp"
#include "support/opencl/icd.hpp"
#include "support/text.hpp"

namespace clpersona::recorder::layer {
namespace {

using persona::Parameter;
using OwnedProgram = std::shared_ptr<_cl_program>;
using OwnedKernel = std::shared_ptr<_cl_kernel>;

constexpr std::pair<std::string_view, std::uint64_t> scalar_sizes[] = {
    {"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
    {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}};

/// Returns 0 unless the name is a built-in scalar or vector type.
std::uint64_t size_of_type(std::string_view name) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const std::uint64_t count =
      digits == name.size() ? 1 : parse_unsigned(name.substr(digits)).value_or(0);
  for (const auto& [scalar, size] : scalar_sizes) {
    if (scalar == name.substr(0, digits)) return size * (count == 3 ? 4 : count);
  }
  return 0;
}

class KernelDescriber {
 public:
  KernelDescriber(cl_context context, cl_device_id device)
      : cl_(next_dispatch(context)), context_(context), device_(device) {}

  void add_kernels(cl_program program, const ProgramRecipe& recipe,
                   persona::RecordedProgram& described) {
    const std::vector<OwnedKernel> kernels = kernels_of(program);
    described.has_argument_info = std::ranges::all_of(
        kernels, [&](const OwnedKernel& kernel) { return reports_argument_info(kernel.get()); });
    const OwnedProgram rebuilt =
        described.has_argument_info ? nullptr : rebuild_with_argument_info(recipe);
    // A driver may search its whole list for each kernel that is made by name.
    std::map<std::string, OwnedKernel> rebuilt_kernels;
    for (const OwnedKernel& kernel :
         rebuilt ? kernels_of(rebuilt.get()) : std::vector<OwnedKernel>())
      rebuilt_kernels[name_of(kernel.get())] = kernel;
    for (const OwnedKernel& kernel : kernels) {
      persona::RecordedKernel& entry = described.kernels.emplace_back(answers_of(kernel.get()));
      const OwnedKernel& with_info = rebuilt ? rebuilt_kernels[entry.signature.name] : kernel;
      if (!with_info || !reports_argument_info(with_info.get()))
        fail("the driver does not report the arguments of kernel {}", entry.signature.name);
      for (cl_uint index = 0; index < argument_count(kernel.get()); ++index) {
        entry.signature.parameters.push_back(parameter_of(with_info.get(), index));
      }
    }
  }

 private:
  OwnedKernel owned(cl_kernel kernel) const {
    return kernel != nullptr ? OwnedKernel(kernel, cl_.clReleaseKernel) : nullptr;
  }

  OwnedProgram owned(cl_program program) const {
    if (program == nullptr) fail("a program could not be rebuilt with -cl-kernel-arg-info");
    return {program, cl_.clReleaseProgram};
  }

  std::string name_of(cl_kernel kernel) const {
    return text_answer(cl_.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  }

  cl_uint argument_count(cl_kernel kernel) const {
    return info_value<cl_uint>(cl_.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  }

  int version() const {
    return persona::version_number(text_answer(cl_.clGetDeviceInfo, device_, CL_DEVICE_VERSION));
  }

  bool reports_argument_info(cl_kernel kernel) const {
    if (argument_count(kernel) == 0) return true;
    return version() >= 120 &&
           !text_answer(cl_.clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME).empty();
  }

  std::vector<OwnedKernel> kernels_of(cl_program program) const {
    cl_uint count = 0;
    cl_.clCreateKernelsInProgram(program, 0, nullptr, &count);
    std::vector<cl_kernel> handles(count);
    if (count != 0 &&
        cl_.clCreateKernelsInProgram(program, count, handles.data(), nullptr) != CL_SUCCESS) {
      fail("clCreateKernelsInProgram failed");
    }
    std::vector<OwnedKernel> kernels;
    kernels.reserve(count);
    for (cl_kernel handle : handles) kernels.push_back(owned(handle));
    return kernels;
  }

  OwnedProgram from_text(const std::string& text) const {
    const char* start = text.c_str();
    return owned(cl_.clCreateProgramWithSource(context_, 1, &start, nullptr, nullptr));
  }

  OwnedProgram rebuild_with_argument_info(const ProgramRecipe& recipe) const {
    std::vector<OwnedProgram> parts;
    std::vector<cl_program> handles;
    if (recipe.origin == ProgramRecipe::Origin::link) {
      for (const auto& input : recipe.inputs)
        handles.push_back(parts.emplace_back(rebuild_with_argument_info(*input)).get());
      cl_int code = CL_SUCCESS;
      const auto link = [&](const std::string& options) {
        return cl_.clLinkProgram(context_, 1, &device_, options.c_str(), handles.size(),
                                 handles.data(), nullptr, nullptr, &code);
      };
      // PoCL needs the option here too, although it is not a linker option.
      cl_program linked = link(recipe.options + " -cl-kernel-arg-info");
      if (code != CL_SUCCESS && linked != nullptr) cl_.clReleaseProgram(linked);
      return owned(code == CL_SUCCESS ? linked : link(recipe.options));
    }
    if (recipe.origin != ProgramRecipe::Origin::source)
      fail("the driver does not report the kernel arguments of a program without source");
    OwnedProgram program = from_text(recipe.text);
    const std::string options = recipe.options + " -cl-kernel-arg-info";
    if (recipe.step == persona::BuildStep::build) {
      cl_.clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);
      return program;
    }
    std::vector<const char*> names;
    for (const persona::EmbeddedHeader& header : recipe.headers) {
      handles.push_back(parts.emplace_back(from_text(header.text)).get());
      names.push_back(header.name.c_str());
    }
    cl_.clCompileProgram(program.get(), 1, &device_, options.c_str(), names.size(), handles.data(),
                         names.data(), nullptr, nullptr);
    return program;
  }

  template <class Query>
  static persona::Answer read_query(const Query& get_info) {
    std::array<char, 64> bytes{};
    std::size_t size = 0;
    const cl_int code = get_info(bytes.size(), bytes.data(), &size);
    return {code, std::string(bytes.data(), code == CL_SUCCESS ? std::min(size, bytes.size()) : 0)};
  }

  persona::RecordedKernel answers_of(cl_kernel kernel) const {
    persona::RecordedKernel entry{
        {.name = name_of(kernel),
         .attributes = text_answer(cl_.clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES)}};
    for (const persona::Query& query : persona::queries_of(persona::Scope::work_group)) {
      if (query.variability != persona::Variability::fixed) continue;
      const persona::Answer value = read_query([&](auto... sink) {
        return cl_.clGetKernelWorkGroupInfo(kernel, device_, query.id, sink...);
      });
      if (value.ok() || query.since != 0) entry.info[query.id] = value;
    }
    if (info_value<cl_uint>(cl_.clGetDeviceInfo, device_, CL_DEVICE_MAX_NUM_SUB_GROUPS) == 0)
      return entry;
    const std::size_t items = persona::bytes_number(entry.info[CL_KERNEL_WORK_GROUP_SIZE].bytes);
    // The other two sub-group queries can be computed from these and from their input_value.
    for (const cl_uint id :
         {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, CL_KERNEL_MAX_NUM_SUB_GROUPS,
          CL_KERNEL_COMPILE_NUM_SUB_GROUPS, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL}) {
      entry.sub_group_info[id] = read_query([&](auto... sink) {
        return cl_.clGetKernelSubGroupInfo(kernel, device_, id, sizeof items, &items, sink...);
      });
    }
    return entry;
  }

  /// The only arg_size that the driver accepts for a struct or a typedef; 0 if it accepts several.
  std::uint64_t accepted_size(cl_kernel kernel, cl_uint index) const {
    constexpr std::size_t max_tried = 4096;
    const std::vector<char> zeros(4 * max_tried);
    const auto accepts = [&](std::size_t size) {
      return cl_.clSetKernelArg(kernel, index, size, zeros.data()) == CL_SUCCESS;
    };
    for (std::size_t size = 1; size <= max_tried; ++size) {
      if (accepts(size)) return accepts(size + 1) || accepts(2 * size) ? 0 : size;
    }
    return 0;
  }

  Parameter parameter_of(cl_kernel kernel, cl_uint index) {
    const auto get_info = cl_.clGetKernelArgInfo;
    Parameter parameter{
        .name = text_answer(get_info, kernel, index, CL_KERNEL_ARG_NAME),
        .type_name = text_answer(get_info, kernel, index, CL_KERNEL_ARG_TYPE_NAME),
        .address = info_value<cl_uint>(get_info, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
        .access = info_value<cl_uint>(get_info, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER),
        .qualifiers =
            info_value<cl_bitfield>(get_info, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER)};
    const cl_mem_object_type image = persona::image_type_named(parameter.type_name);
    if ((parameter.qualifiers & CL_KERNEL_ARG_TYPE_PIPE) != 0) {
      parameter.kind = Parameter::Kind::pipe;
    } else if (image != 0 && parameter.type_name.ends_with("_t")) {
      parameter.kind = Parameter::Kind::image;
      parameter.image_type = image;
    } else if (parameter.type_name == "sampler_t") {
      parameter.kind = Parameter::Kind::sampler;
    } else if (parameter.type_name == "queue_t") {
      parameter.kind = Parameter::Kind::queue;
    } else if (parameter.address != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
      parameter.kind = parameter.address == CL_KERNEL_ARG_ADDRESS_LOCAL ? Parameter::Kind::local
                                                                        : Parameter::Kind::buffer;
    } else if (parameter.size = size_of_type(parameter.type_name); parameter.size == 0) {
      parameter.kind = Parameter::Kind::structure;
      const auto [known, is_new] = sizes_.try_emplace(parameter.type_name);
      if (is_new) known->second = accepted_size(kernel, index);
      parameter.size = known->second;
    }
    return parameter;
  }

  const cl_icd_dispatch& cl_;
  cl_context context_;
  cl_device_id device_;
  std::map<std::string, std::uint64_t> sizes_;
};

}  // namespace

persona::RecordedProgram describe_program(cl_context context, cl_program program,
                                          cl_device_id device, const ProgramRecipe& recipe,
                                          cl_int code) {
  persona::RecordedProgram described{code};
  if (program == nullptr) return described;
  const auto get_info = next_dispatch(context).clGetProgramBuildInfo;
  described.log = text_answer(get_info, program, device, CL_PROGRAM_BUILD_LOG);
  // With several devices, the build may have failed only for another one.
  if (code != CL_SUCCESS &&
      info_list<cl_device_id>(next_dispatch(context).clGetProgramInfo, program, CL_PROGRAM_DEVICES)
              .size() > 1) {
    const auto status =
        info_list<cl_build_status>(get_info, program, device, CL_PROGRAM_BUILD_STATUS);
    if (status == std::vector<cl_build_status>{CL_BUILD_SUCCESS}) described.code = CL_SUCCESS;
  }
  const bool is_library = recipe.step == persona::BuildStep::link &&
                          recipe.options.find("-create-library") != std::string::npos;
  if (described.code != CL_SUCCESS || recipe.step == persona::BuildStep::compile || is_library)
    return described;
  described.global_variable_bytes = info_value<std::size_t>(
      get_info, program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
  KernelDescriber(context, device).add_kernels(program, recipe, described);
  return described;
}

}  // namespace clpersona::recorder::layer
