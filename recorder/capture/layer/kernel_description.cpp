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

/// 0 for a type that is not one of the language's.
std::uint64_t size_of_type(std::string_view name) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const std::uint64_t count =
      digits == name.size() ? 1 : parse_unsigned(name.substr(digits)).value_or(0);
  for (const auto& [scalar, size] : scalar_sizes) {
    if (scalar == name.substr(0, digits)) return size * (count == 3 ? 4 : count);
  }
  return 0;
}

class Describer {
 public:
  Describer(cl_context context, cl_device_id device)
      : cl_(next(context)), context_(context), device_(device) {}

  void add_kernels(cl_program program, const Recipe& recipe, persona::RecordedProgram& described) {
    const std::vector<OwnedKernel> kernels = kernels_of(program);
    described.has_argument_info = std::ranges::all_of(
        kernels, [&](const OwnedKernel& it) { return tells_arguments(it.get()); });
    const OwnedProgram twin = described.has_argument_info ? nullptr : remade(recipe);
    for (const OwnedKernel& kernel : kernels) {
      persona::RecordedKernel& entry = described.kernels.emplace_back(answers_of(kernel.get()));
      const OwnedKernel telling =
          twin ? owned(cl_.clCreateKernel(twin.get(), entry.signature.name.c_str(), nullptr))
               : kernel;
      if (!telling || !tells_arguments(telling.get()))
        fail("the driver does not tell the arguments of {}", entry.signature.name);
      for (cl_uint index = 0; index < argument_count(kernel.get()); ++index) {
        entry.signature.parameters.push_back(parameter_of(telling.get(), index));
      }
    }
  }

 private:
  OwnedKernel owned(cl_kernel kernel) const {
    return kernel != nullptr ? OwnedKernel(kernel, cl_.clReleaseKernel) : nullptr;
  }

  OwnedProgram owned(cl_program program) const {
    if (program == nullptr)
      fail("a program could not be made a second time, for its kernels' arguments");
    return {program, cl_.clReleaseProgram};
  }

  cl_uint argument_count(cl_kernel kernel) const {
    return answer<cl_uint>(cl_.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  }

  int version() const {
    return persona::version_number(text_answer(cl_.clGetDeviceInfo, device_, CL_DEVICE_VERSION));
  }

  bool tells_arguments(cl_kernel kernel) const {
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
      fail("the driver does not make a program's kernels");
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

  OwnedProgram remade(const Recipe& recipe) const {
    std::vector<OwnedProgram> parts;
    std::vector<cl_program> handles;
    if (recipe.origin == Recipe::Origin::link) {
      for (const auto& input : recipe.inputs)
        handles.push_back(parts.emplace_back(remade(*input)).get());
      cl_int code = CL_SUCCESS;
      const auto link = [&](const std::string& options) {
        return cl_.clLinkProgram(context_, 1, &device_, options.c_str(), handles.size(),
                                 handles.data(), nullptr, nullptr, &code);
      };
      // PoCL needs the option here too, though it is none of a linker's.
      cl_program linked = link(recipe.options + " -cl-kernel-arg-info");
      if (code != CL_SUCCESS && linked != nullptr) cl_.clReleaseProgram(linked);
      return owned(code == CL_SUCCESS ? linked : link(recipe.options));
    }
    if (recipe.origin != Recipe::Origin::source)
      fail("the driver does not tell the arguments of a program without source");
    OwnedProgram program = from_text(recipe.text);
    const std::string options = recipe.options + " -cl-kernel-arg-info";
    if (recipe.step == persona::BuildStep::build) {
      cl_.clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);
      return program;
    }
    std::vector<const char*> names;
    for (const persona::Header& header : recipe.headers) {
      handles.push_back(parts.emplace_back(from_text(header.text)).get());
      names.push_back(header.name.c_str());
    }
    cl_.clCompileProgram(program.get(), 1, &device_, options.c_str(), names.size(), handles.data(),
                         names.data(), nullptr, nullptr);
    return program;
  }

  template <class Ask>
  static persona::Answer asked(const Ask& ask) {
    std::array<char, 64> bytes{};
    std::size_t size = 0;
    const cl_int code = ask(bytes.size(), bytes.data(), &size);
    return {code, std::string(bytes.data(), code == CL_SUCCESS ? std::min(size, bytes.size()) : 0)};
  }

  persona::RecordedKernel answers_of(cl_kernel kernel) const {
    persona::RecordedKernel entry{
        {.name = text_answer(cl_.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
         .attributes = text_answer(cl_.clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES)}};
    for (const persona::Query& query : persona::queries_of(persona::Scope::work_group)) {
      if (query.nature != persona::Nature::fixed) continue;
      const persona::Answer given = asked([&](auto... sink) {
        return cl_.clGetKernelWorkGroupInfo(kernel, device_, query.id, sink...);
      });
      if (given.ok() || query.since != 0) entry.info[query.id] = given;
    }
    if (answer<cl_uint>(cl_.clGetDeviceInfo, device_, CL_DEVICE_MAX_NUM_SUB_GROUPS) == 0)
      return entry;
    const std::size_t items = persona::bytes_number(entry.info[CL_KERNEL_WORK_GROUP_SIZE].bytes);
    // The other two follow from these and from what they are given.
    for (const cl_uint id :
         {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, CL_KERNEL_MAX_NUM_SUB_GROUPS,
          CL_KERNEL_COMPILE_NUM_SUB_GROUPS, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL}) {
      entry.sub_group_info[id] = asked([&](auto... sink) {
        return cl_.clGetKernelSubGroupInfo(kernel, device_, id, sizeof items, &items, sink...);
      });
    }
    return entry;
  }

  /// The one size that the driver takes for a struct or a typedef; 0 if it is not particular.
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
    const auto ask = cl_.clGetKernelArgInfo;
    Parameter it{
        .name = text_answer(ask, kernel, index, CL_KERNEL_ARG_NAME),
        .type_name = text_answer(ask, kernel, index, CL_KERNEL_ARG_TYPE_NAME),
        .address = answer<cl_uint>(ask, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
        .access = answer<cl_uint>(ask, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER),
        .qualifiers = answer<cl_bitfield>(ask, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER)};
    const cl_mem_object_type image = persona::image_type_named(it.type_name);
    if ((it.qualifiers & CL_KERNEL_ARG_TYPE_PIPE) != 0) {
      it.kind = Parameter::Kind::pipe;
    } else if (image != 0 && it.type_name.ends_with("_t")) {
      it.kind = Parameter::Kind::image;
      it.image_type = image;
    } else if (it.type_name == "sampler_t") {
      it.kind = Parameter::Kind::sampler;
    } else if (it.type_name == "queue_t") {
      it.kind = Parameter::Kind::queue;
    } else if (it.address != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
      it.kind = it.address == CL_KERNEL_ARG_ADDRESS_LOCAL ? Parameter::Kind::local
                                                          : Parameter::Kind::buffer;
    } else if (it.size = size_of_type(it.type_name); it.size == 0) {
      it.kind = Parameter::Kind::structure;
      const auto [known, is_new] = sizes_.try_emplace(it.type_name);
      if (is_new) known->second = accepted_size(kernel, index);
      it.size = known->second;
    }
    return it;
  }

  const cl_icd_dispatch& cl_;
  cl_context context_;
  cl_device_id device_;
  std::map<std::string, std::uint64_t> sizes_;
};

}  // namespace

persona::RecordedProgram describe_program(cl_context context, cl_program program,
                                          cl_device_id device, const Recipe& recipe, cl_int code) {
  persona::RecordedProgram described{code};
  if (program == nullptr) return described;
  const auto ask = next(context).clGetProgramBuildInfo;
  described.log = text_answer(ask, program, device, CL_PROGRAM_BUILD_LOG);
  // Where there are several devices, the code may be another's.
  if (code != CL_SUCCESS &&
      list_answer<cl_device_id>(next(context).clGetProgramInfo, program, CL_PROGRAM_DEVICES)
              .size() > 1) {
    const auto status = list_answer<cl_build_status>(ask, program, device, CL_PROGRAM_BUILD_STATUS);
    if (status == std::vector<cl_build_status>{CL_BUILD_SUCCESS}) described.code = CL_SUCCESS;
  }
  const bool is_library = recipe.step == persona::BuildStep::link &&
                          recipe.options.find("-create-library") != std::string::npos;
  if (described.code != CL_SUCCESS || recipe.step == persona::BuildStep::compile || is_library)
    return described;
  described.global_variable_bytes =
      answer<std::size_t>(ask, program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
  Describer(context, device).add_kernels(program, recipe, described);
  return described;
}

}  // namespace clpersona::recorder::layer
