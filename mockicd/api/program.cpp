// Creating programs, and their queries. program_build.cpp builds them.

#include "mockicd/program/program.hpp"

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/program_devices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

using ProgramOrigin = Program::Origin;

bool supports_il(const Context& context) {
  return std::ranges::any_of(context.devices, [](const Ref<Device>& device) {
    return !trim(device->profile.info.text(CL_DEVICE_IL_VERSION)).empty();
  });
}

std::string program_devices(Program& program) {
  std::string bytes;
  for (const Program::OnDevice& entry : program.devices) bytes += handle_bytes(entry.device.get());
  return bytes;
}

std::string binary_sizes(Program& program) {
  if (program.origin == ProgramOrigin::source &&
      program.devices.front().build->status == CL_BUILD_NONE) {
    apply_rule(Rule::program_binary_query_unbuilt, program.device(), "program has not been built");
  }
  std::string bytes;
  for (const Program::OnDevice& entry : program.devices) {
    bytes += bytes_of(entry.build->binary_bytes(*entry.device).size());
  }
  return bytes;
}

std::vector<std::string> kernel_names(Program& program, Details details = {}) {
  std::vector<std::string> names;
  if (const Build* build = program.executable()) {
    for (const BuiltKernel& kernel : build->kernels) names.push_back(kernel.name());
  } else {
    apply_rule(Rule::program_kernels_query_unbuilt, RuleContext(program.device()).with(details),
               "program has not been built successfully");
  }
  return names;
}

std::string program_il(Program& program) {
  return program.origin == ProgramOrigin::il ? program.text : "";
}

/// No device that we model runs constructors or destructors.
std::string no_constructors(Program& program) {
  if (program.executable() == nullptr) {
    apply_rule(Rule::program_constructors_query_unbuilt, program.device(),
               "program has not been built successfully");
  }
  return bytes_of(cl_bool{CL_FALSE});
}

constexpr ObjectQuery<Program> program_queries[] = {
    {CL_PROGRAM_REFERENCE_COUNT, 100, [](Program& it) { return bytes_of(it.references()); }},
    {CL_PROGRAM_CONTEXT, 100, [](Program& it) { return handle_bytes(it.context.get()); }},
    {CL_PROGRAM_NUM_DEVICES, 100,
     [](Program& it) { return bytes_of(static_cast<cl_uint>(it.devices.size())); }},
    {CL_PROGRAM_DEVICES, 100, program_devices},
    {CL_PROGRAM_SOURCE, 100,
     [](Program& it) {
       return persona::text_bytes(it.origin == ProgramOrigin::source ? it.text : "");
     }},
    {CL_PROGRAM_BINARY_SIZES, 100, binary_sizes},
    {CL_PROGRAM_NUM_KERNELS, 120, [](Program& it) { return bytes_of(kernel_names(it).size()); }},
    {CL_PROGRAM_KERNEL_NAMES, 120,
     [](Program& it) { return persona::text_bytes(join(kernel_names(it, Detail::list), ";")); }},
    {CL_PROGRAM_IL, 120, program_il},
    {CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, 220, no_constructors},
    {CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, 220, no_constructors},
};

constexpr ObjectQuery<Build> build_queries[] = {
    {CL_PROGRAM_BUILD_STATUS, 100, [](Build& it) { return bytes_of(it.status); }},
    {CL_PROGRAM_BUILD_OPTIONS, 100, [](Build& it) { return persona::text_bytes(it.options); }},
    {CL_PROGRAM_BUILD_LOG, 100, [](Build& it) { return persona::text_bytes(it.log); }},
    {CL_PROGRAM_BINARY_TYPE, 120, [](Build& it) { return bytes_of(it.binary.type); }},
    {CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, 200,
     [](Build& it) { return bytes_of(static_cast<std::size_t>(it.global_variable_bytes)); }},
};

/// For this query, param_value holds the addresses to copy the binaries to.
void write_binaries(Program& program, const InfoOutput& output) {
  const std::size_t size = program.devices.size() * sizeof(char*);
  if (output.value != nullptr && output.size < size) {
    reject("output-too-small", CL_INVALID_VALUE,
           "param_value_size ({}) is less than the size of CL_PROGRAM_BINARIES ({} bytes)",
           output.size, size);
  }
  for (std::size_t index = 0; output.value != nullptr && index < program.devices.size(); ++index) {
    const Program::OnDevice& entry = program.devices[index];
    if (char* place = static_cast<char**>(output.value)[index]) {
      entry.build->binary_bytes(*entry.device).copy(place, std::string::npos);
    }
  }
  if (output.size_ret != nullptr) *output.size_ret = size;
}

/// Returns why the bytes are not a binary for the device. Empty on success.
std::string load_binary(Program::OnDevice& entry, std::string_view bytes) {
  try {
    entry.given = compiler::decode_binary(bytes, entry.device->target().fingerprint);
    if (entry.given.units.empty()) return "the binary contains no code";
    entry.build->binary = entry.given;
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

CL_ENTRY cl_program CL_API_CALL clCreateProgramWithSource(cl_context context, cl_uint count,
                                                          const char** strings,
                                                          const size_t* lengths,
                                                          cl_int* errcode_ret) {
  return CL_CALL(context, count, strings, lengths)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    if (count == 0) apply_rule(Rule::program_zero_strings, owner.device(), "count is 0");
    if (count != 0 && strings == nullptr) {
      apply_rule(Rule::program_null_strings, owner.device(), "strings is NULL");
      count = 0;
    }
    const Ref<Program> program = create<Program>(owner, ProgramOrigin::source, owner.devices);
    for (cl_uint index = 0; index < count; ++index) {
      if (strings[index] == nullptr) {
        apply_rule(Rule::program_null_string, owner.device(), "strings[{}] is NULL", index);
      } else if (lengths == nullptr || lengths[index] == 0) {
        program->text += strings[index];
      } else {
        // Applications often count the final NUL.
        program->text.append(strings[index], strnlen(strings[index], lengths[index]));
      }
    }
    return program->retained_handle();
  });
}

CL_ENTRY cl_program CL_API_CALL clCreateProgramWithBinary(
    cl_context context, cl_uint num_devices, const cl_device_id* device_list, const size_t* lengths,
    const unsigned char** binaries, cl_int* binary_status, cl_int* errcode_ret) {
  return CL_CALL(context, num_devices, device_list, lengths, binaries,
                 binary_status)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    const Ref<Program> program = create<Program>(owner, ProgramOrigin::binary,
                                                 named_devices(owner, num_devices, device_list));
    if (lengths == nullptr || binaries == nullptr) {
      apply_rule(Rule::program_binary_no_lengths, owner.device(), "lengths or binaries is NULL");
      reject("no-binary", CL_INVALID_VALUE, "there is no binary to load");
    }
    std::string refusal;
    bool lacks_one = false;
    for (cl_uint index = 0; index < num_devices; ++index) {
      const bool is_empty = lengths[index] == 0 || binaries[index] == nullptr;
      const std::string cause =
          is_empty ? "the binary is empty"
                   : load_binary(program->devices[index],
                                 {reinterpret_cast<const char*>(binaries[index]), lengths[index]});
      if (binary_status != nullptr) {
        binary_status[index] = is_empty        ? CL_INVALID_VALUE
                               : cause.empty() ? CL_SUCCESS
                                               : CL_INVALID_BINARY;
      }
      lacks_one |= is_empty;
      if (refusal.empty()) refusal = cause;
    }
    if (lacks_one)
      apply_rule(Rule::program_binary_empty, owner.device(),
                 "an element of binaries is NULL, or an element of lengths is 0");
    if (!refusal.empty()) reject("invalid-binary", CL_INVALID_BINARY, "{}", refusal);
    return program->retained_handle();
  });
}

CL_ENTRY cl_program CL_API_CALL clCreateProgramWithBuiltInKernels(cl_context context,
                                                                  cl_uint num_devices,
                                                                  const cl_device_id* device_list,
                                                                  const char* kernel_names,
                                                                  cl_int* errcode_ret) {
  return CL_CALL(context, num_devices, device_list, kernel_names)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    require_version(owner.device(), 120);
    const Ref<Program> program = create<Program>(owner, ProgramOrigin::built_in,
                                                 named_devices(owner, num_devices, device_list));
    if (kernel_names == nullptr) reject("null-names", CL_INVALID_VALUE, "kernel_names is NULL");
    for (Program::OnDevice& entry : program->devices) {
      const auto offered = split(entry.device->profile.info.text(CL_DEVICE_BUILT_IN_KERNELS), "; ");
      for (const std::string& name : split(kernel_names, "; ")) {
        if (std::ranges::count(offered, name) == 0) {
          apply_rule(Rule::program_built_in_unknown, *entry.device,
                     "CL_DEVICE_BUILT_IN_KERNELS lacks {}", name);
        } else {
          entry.build->kernels.push_back({.code = {{name}}, .is_built_in = true});
        }
      }
      entry.build->status = CL_BUILD_SUCCESS;
      entry.build->binary.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    }
    return program->retained_handle();
  });
}

CL_ENTRY cl_program CL_API_CALL clCreateProgramWithIL(cl_context context, const void* il,
                                                      size_t length, cl_int* errcode_ret) {
  return CL_CALL(context, il, length)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    if (!supports_il(owner)) {
      const std::string version =
          compiler::spirv_version_name({static_cast<const char*>(il), il != nullptr ? length : 0});
      const Guesses guesses =
          version.empty() ? Guesses()
                          : answer_guess(owner.device(), CL_DEVICE_IL_VERSION, "=" + version);
      apply_rule(Rule::program_il_unsupported, RuleContext(owner.device()).resting_on(guesses),
                 "CL_DEVICE_IL_VERSION is empty");
    }
    const Ref<Program> program = create<Program>(owner, ProgramOrigin::il, owner.devices);
    if (il == nullptr || length == 0) {
      apply_rule(Rule::program_il_empty, owner.device(), "il is NULL or length is 0");
      return program->retained_handle();
    }
    program->text.assign(static_cast<const char*>(il), length);
    try {
      program->spirv.emplace(program->text);
    } catch (const Error& error) {
      reject("invalid-il", CL_INVALID_VALUE, "{}", error.what());
    }
    return program->retained_handle();
  });
}

CL_ENTRY cl_int CL_API_CALL clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id,
                                                               size_t spec_size,
                                                               const void* spec_value) {
  return CL_CALL(program, spec_id, spec_size, spec_value)([&] {
    auto& it = from_handle<Program>(program);
    if (!supports_il(*it.context) || it.device().api_version < 220) {
      return apply_rule(Rule::specialization_unsupported, it.device(),
                        "the device does not support specialization constants");
    }
    if (!it.spirv)
      return apply_rule(Rule::specialization_of_source, it.device(),
                        "program was not created from IL");
    const std::size_t size = it.spirv->constant_size(spec_id);
    if (size == 0)
      reject("unknown-constant", CL_INVALID_SPEC_ID,
             "spec_id ({}) is not a specialization constant of the module", spec_id);
    if (spec_value == nullptr || spec_size != size) {
      reject("bad-value", CL_INVALID_VALUE,
             "spec_value is NULL, or spec_size ({}) is not the size of constant {} ({})", spec_size,
             spec_id, size);
    }
    it.spirv->specialize(spec_id, {static_cast<const char*>(spec_value), size});
    it.constants.emplace_back(spec_id, std::string(static_cast<const char*>(spec_value), size));
  });
}

CL_ENTRY cl_int CL_API_CALL clSetProgramReleaseCallback(
    cl_program program, void(CL_CALLBACK* pfn_notify)(cl_program, void*), void* user_data) {
  return CL_CALL(program, pfn_notify, user_data)([&] {
    auto& it = from_handle<Program>(program);
    if (it.device().api_version != 220) {
      apply_rule(Rule::program_release_callback_unsupported, it.device(),
                 "only OpenCL 2.2 has this function");
    }
    if (pfn_notify == nullptr) reject("null-callback", CL_INVALID_VALUE, "pfn_notify is NULL");
    it.destructor_callbacks.add(it.context->device(), [=] { pfn_notify(program, user_data); });
  });
}

CL_ENTRY cl_int CL_API_CALL clRetainProgram(cl_program program) {
  return CL_CALL(program)([&] { from_handle<Program>(program).retain(); });
}

CL_ENTRY cl_int CL_API_CALL clReleaseProgram(cl_program program) {
  return CL_CALL(program)([&] { from_handle<Program>(program).release(); });
}

CL_ENTRY cl_int CL_API_CALL clGetProgramInfo(cl_program program, cl_program_info param_name,
                                             size_t param_value_size, void* param_value,
                                             size_t* param_value_size_ret) {
  return CL_CALL(program, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    auto& asked = from_handle<Program>(program);
    const InfoOutput output{param_value_size, param_value, param_value_size_ret};
    if (param_name == CL_PROGRAM_BINARIES) return write_binaries(asked, output);
    answer_query(program_queries, asked, asked.device(), param_name, output);
  });
}

CL_ENTRY cl_int CL_API_CALL clGetProgramBuildInfo(cl_program program, cl_device_id device,
                                                  cl_program_build_info param_name,
                                                  size_t param_value_size, void* param_value,
                                                  size_t* param_value_size_ret) {
  return CL_CALL(program, device, param_name, param_value_size, param_value,
                 param_value_size_ret)([&] {
    const Program::OnDevice& entry = from_handle<Program>(program).at(device);
    answer_query(build_queries, *entry.build, *entry.device, param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

}  // namespace clpersona::mockicd
