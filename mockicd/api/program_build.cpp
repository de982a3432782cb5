// Building, compiling and linking. Each has finished when its call returns.

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/program_devices.hpp"
#include "mockicd/program/program.hpp"

namespace clpersona::mockicd {
namespace {

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

struct BuildRequest {
  cl_uint device_count;
  const cl_device_id* devices;
  const char* options;
  BuildCallback notify;
  void* user_data;

  bool has_device_list() const { return device_count != 0 && devices != nullptr; }

  void check(const Device& device) const {
    if (device_count != 0 && devices == nullptr) {
      apply_rule(Rule::build_device_count_without_list, device,
                 "device_list is NULL, but num_devices is {}", device_count);
    } else if (device_count == 0 && devices != nullptr) {
      apply_rule(Rule::build_device_list_without_count, device,
                 "device_list is not NULL, but num_devices is 0");
    }
    if (notify == nullptr && user_data != nullptr) {
      apply_rule(Rule::build_user_data_without_callback, device,
                 "pfn_notify is NULL, but user_data is not");
    }
  }
};

std::vector<Program::OnDevice*> devices_to_build(Program& program, const BuildRequest& request) {
  std::vector<Program::OnDevice*> entries;
  if (request.has_device_list()) {
    for (cl_device_id handle : std::span(request.devices, request.device_count)) {
      entries.push_back(&program.at(handle, "an element of device_list"));
    }
  } else {
    for (Program::OnDevice& entry : program.devices) entries.push_back(&entry);
  }
  return entries;
}

void require_available(const Device& device, cl_device_info query, cl_int missing) {
  const persona::Answer& answer = device.answers[query];
  if (answer.ok() && persona::bytes_number(answer.bytes) == 0) {
    const std::string name = persona::query_name(persona::Scope::device, query);
    reject(name, missing, "{} is false", name);
  }
}

using MakeBuild = std::function<void(Build&, Program::OnDevice&)>;

/// Builds for every device, even after a failure. Returns the first failure.
std::optional<Rejection> run_builds(Program& program,
                                    const std::vector<Program::OnDevice*>& entries,
                                    const BuildRequest& request, const MakeBuild& make) {
  const Ref<Program> alive = &program;
  std::optional<Rejection> failure;
  program.is_building = true;
  for (Program::OnDevice* entry : entries) {
    try {
      // Other threads see this placeholder while the lock is released.
      entry->build = std::make_shared<Build>();
      entry->build->status = CL_BUILD_IN_PROGRESS;
      const auto build = std::make_shared<Build>();
      build->options = request.options != nullptr ? request.options : "";
      try {
        make(*build, *entry);
      } catch (...) {
        if (!failure) failure = current_rejection();
      }
      entry->build = build;
    } catch (...) {
      program.is_building = false;
      throw;
    }
  }
  program.is_building = false;
  return failure;
}

void schedule_build_callback(Program& program, const BuildRequest& request) {
  if (request.notify == nullptr) return;
  Call::current().schedule_callback(
      program.device().callback_place(Trait::build_callback_on_own_thread),
      [request, alive = Ref(&program), handle = program.borrowed_handle()] {
        request.notify(handle, request.user_data);
      });
}

void rebuild(Program& program, const BuildRequest& request, const MakeBuild& make) {
  const Device& device = program.device();
  request.check(device);
  const std::vector<Program::OnDevice*> entries = devices_to_build(program, request);
  if (program.is_building)
    reject("build-in-progress", CL_INVALID_OPERATION, "another thread is building the program");
  if (program.kernel_count != 0) {
    apply_rule(Rule::build_with_kernels, device, "{} kernel objects are attached to program",
               program.kernel_count);
  }
  for (const Program::OnDevice* entry : entries) {
    if (program.origin == Program::Origin::binary) continue;
    require_available(*entry->device, CL_DEVICE_COMPILER_AVAILABLE, CL_COMPILER_NOT_AVAILABLE);
  }
  const Ref<Program> alive = &program;
  const std::optional<Rejection> failure = run_builds(program, entries, request, make);
  schedule_build_callback(program, request);
  if (!failure) return;
  const bool is_hidden = request.notify != nullptr && failure->kind == FindingKind::rejected &&
                         device.target().facts.flag(persona::CompilerFact::callback_hides_failure);
  if (!is_hidden) throw Rejection(*failure);
  Call::current().report(*failure, Call::current().function(), program.context.get());
}

BuildInput build_input(const Program& program) {
  if (program.origin != Program::Origin::il) return {{program.text}};
  return {{program.spirv ? program.spirv->bytes() : "", true},
          persona::with_specialization_constants(program.text, program.constants)};
}

std::vector<compiler::EmbeddedHeader> embedded_headers(const Device& device, cl_uint count,
                                                       const cl_program* programs,
                                                       const char** names) {
  if (count == 0 && (programs != nullptr || names != nullptr)) {
    apply_rule(Rule::compile_header_list_without_count, device,
               "input_headers or header_include_names is not NULL, but num_input_headers is 0");
  }
  if (count != 0 && (programs == nullptr || names == nullptr)) {
    apply_rule(Rule::compile_header_count_without_list, device,
               "input_headers or header_include_names is NULL, but num_input_headers is {}", count);
    return {};
  }
  std::vector<compiler::EmbeddedHeader> headers;
  for (cl_uint index = 0; index < count; ++index) {
    if (names[index] == nullptr)
      reject("null-header-name", CL_INVALID_VALUE, "header_include_names[{}] is NULL", index);
    headers.push_back(
        {names[index], from_handle<Program>(programs[index], "an element of input_headers").text});
  }
  return headers;
}

/// Empty where no input is compiled for the device, which the link then leaves out.
std::vector<compiler::Binary> link_inputs(std::span<const cl_program> programs,
                                          const Device& device) {
  std::vector<compiler::Binary> inputs;
  for (cl_program handle : programs) {
    const Program::OnDevice* entry =
        from_handle<Program>(handle, "an element of input_programs").find(device);
    const cl_program_binary_type type = entry != nullptr ? entry->build->binary.type : 0;
    if (type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT || type == CL_PROGRAM_BINARY_TYPE_LIBRARY) {
      inputs.push_back(entry->build->binary);
    }
  }
  if (!inputs.empty() && inputs.size() != programs.size()) {
    apply_rule(Rule::link_uncompiled_input, device,
               "only {} of the {} input_programs are compiled objects or libraries", inputs.size(),
               programs.size());
  }
  return inputs;
}

}  // namespace

CL_ENTRY cl_int CL_API_CALL clBuildProgram(cl_program program, cl_uint num_devices,
                                           const cl_device_id* device_list, const char* options,
                                           BuildCallback pfn_notify, void* user_data) {
  return CL_CALL(program, num_devices, device_list, options, pfn_notify, user_data)([&] {
    auto& it = from_handle<Program>(program);
    if (it.origin == Program::Origin::built_in || it.origin == Program::Origin::link) {
      reject("not-buildable", CL_INVALID_OPERATION,
             "program was not created from source, IL or a binary");
    }
    rebuild(it, {num_devices, device_list, options, pfn_notify, user_data},
            [&](Build& build, Program::OnDevice& entry) {
              if (it.origin == Program::Origin::binary) {
                build_from_binary(build, *entry.device, entry.given);
              } else {
                build_from_input(build, *entry.device, build_input(it));
              }
            });
  });
}

CL_ENTRY cl_int CL_API_CALL clCompileProgram(cl_program program, cl_uint num_devices,
                                             const cl_device_id* device_list, const char* options,
                                             cl_uint num_input_headers,
                                             const cl_program* input_headers,
                                             const char** header_include_names,
                                             BuildCallback pfn_notify, void* user_data) {
  return CL_CALL(program, num_devices, device_list, options, num_input_headers, input_headers,
                 header_include_names, pfn_notify, user_data)([&] {
    auto& it = from_handle<Program>(program);
    require_version(it.device(), 120);
    if (it.origin != Program::Origin::source && it.origin != Program::Origin::il) {
      return apply_rule(Rule::compile_without_source, it.device(),
                        "program was not created from source or IL");
    }
    BuildInput input = build_input(it);
    input.unit.headers =
        embedded_headers(it.device(), num_input_headers, input_headers, header_include_names);
    rebuild(it, {num_devices, device_list, options, pfn_notify, user_data},
            [&](Build& build, Program::OnDevice& entry) {
              compile_from_input(build, *entry.device, input);
            });
  });
}

CL_ENTRY cl_program CL_API_CALL clLinkProgram(cl_context context, cl_uint num_devices,
                                              const cl_device_id* device_list, const char* options,
                                              cl_uint num_input_programs,
                                              const cl_program* input_programs,
                                              BuildCallback pfn_notify, void* user_data,
                                              cl_int* errcode_ret) {
  // A failed link may still return a program, so that its log can be read.
  cl_program failed = nullptr;
  cl_program linked = CL_CALL(context, num_devices, device_list, options, num_input_programs,
                              input_programs, pfn_notify, user_data)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    const Device& device = owner.device();
    const BuildRequest request{num_devices, device_list, options, pfn_notify, user_data};
    require_version(device, 120);
    request.check(device);
    if (num_input_programs == 0 || input_programs == nullptr) {
      apply_rule(Rule::link_no_inputs, device, "input_programs is NULL or num_input_programs is 0");
      reject("no-inputs", CL_INVALID_VALUE, "there is nothing to link");
    }
    const Ref<Program> program = create<Program>(
        owner, Program::Origin::link,
        request.has_device_list() ? named_devices(owner, num_devices, device_list) : owner.devices);
    std::vector<Program::OnDevice*> entries;
    std::map<const Program::OnDevice*, std::vector<compiler::Binary>> inputs;
    for (Program::OnDevice& entry : program->devices) {
      require_available(*entry.device, CL_DEVICE_LINKER_AVAILABLE, CL_LINKER_NOT_AVAILABLE);
      inputs[&entry] = link_inputs({input_programs, num_input_programs}, *entry.device);
      if (!inputs[&entry].empty()) entries.push_back(&entry);
    }
    if (entries.empty()) {
      apply_rule(Rule::link_no_compiled_input, device,
                 "none of input_programs is a compiled object or a library");
    }
    const std::optional<Rejection> failure =
        run_builds(*program, entries, request, [&](Build& build, Program::OnDevice& entry) {
          link_from_binaries(build, *entry.device, inputs[&entry]);
        });
    schedule_build_callback(*program, request);
    if (!failure) return program->retained_handle();
    if (failure->code != CL_INVALID_LINKER_OPTIONS &&
        device.target().facts.flag(persona::CompilerFact::failed_link_gives_program)) {
      failed = program->retained_handle();
    }
    throw Rejection(*failure);
  });
  return linked != nullptr ? linked : failed;
}

}  // namespace clpersona::mockicd
