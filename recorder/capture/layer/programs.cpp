// Tracks programs from their creation to their build. The entry for a handle stays until the driver
// reuses that handle.

#include "recorder/capture/layer/programs.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <unordered_map>

#include "recorder/capture/layer/callbacks.hpp"
#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "recorder/capture/layer/kernel_description.hpp"
#include "recorder/capture/layer/locks.hpp"
#include "support/opencl/icd.hpp"

namespace clpersona::recorder::layer {
namespace {

using persona::BuildStep;
using Notify = void(CL_CALLBACK*)(cl_program, void*);

auto& recipes() {
  static auto& instance = *new std::unordered_map<cl_program, std::shared_ptr<const ProgramRecipe>>;
  return instance;
}

void store_recipe(cl_program program, std::shared_ptr<const ProgramRecipe> recipe) {
  const Lock lock(Guarded::tables);
  if (program != nullptr) recipes()[program] = std::move(recipe);
}

/// Whether the code describes the program and its options, rather than an invalid call.
bool is_build_result(cl_int code) {
  constexpr cl_int results[] = {CL_SUCCESS,
                                CL_BUILD_PROGRAM_FAILURE,
                                CL_COMPILE_PROGRAM_FAILURE,
                                CL_LINK_PROGRAM_FAILURE,
                                CL_INVALID_BUILD_OPTIONS,
                                CL_INVALID_COMPILER_OPTIONS,
                                CL_INVALID_LINKER_OPTIONS,
                                CL_OUT_OF_RESOURCES};
  return std::ranges::count(results, code) != 0;
}

/// `program` is null after a link that failed and returned no program.
void capture_outcome(cl_context context, cl_program program, ProgramRecipe recipe,
                     std::span<const cl_device_id> requested, cl_int code) {
  if (!is_build_result(code) || recipe.key.empty()) return;
  const auto& cl = next_dispatch(context);
  std::vector<cl_device_id> devices(requested.begin(), requested.end());
  if (devices.empty()) {
    devices = program != nullptr
                  ? info_list<cl_device_id>(cl.clGetProgramInfo, program, CL_PROGRAM_DEVICES)
                  : info_list<cl_device_id>(cl.clGetContextInfo, context, CL_CONTEXT_DEVICES);
  }
  const auto stored = std::make_shared<const ProgramRecipe>(std::move(recipe));
  store_recipe(program, stored);
  for (cl_device_id device : devices) {
    const std::string identity = identity_of(device);
    if (captured_program(identity, stored->key)) continue;
    capture_program(identity, stored->key, stored->unversioned_key,
                    describe_program(context, program, device, *stored, code));
  }
}

std::span<const cl_device_id> device_span(cl_uint count, const cl_device_id* devices) {
  return {devices, devices != nullptr ? count : 0};
}

void set_keys(ProgramRecipe& recipe, const persona::ProgramKeys& keys) {
  recipe.key = keys.current;
  recipe.unversioned_key = keys.is_unversioned_ambiguous ? "" : keys.unversioned;
}

void capture_build(cl_program program, BuildStep step, const char* options,
                   std::vector<persona::EmbeddedHeader> headers,
                   std::span<const cl_device_id> devices, cl_int code) {
  const auto known = recipe_of(program);
  // A binary keeps the key of the program that it came from.
  if (!known || !is_build_result(code) || known->origin == ProgramRecipe::Origin::binary) return;
  ProgramRecipe recipe{
      known->origin,     known->text, known->constants, step, options != nullptr ? options : "",
      std::move(headers)};
  auto* const context =
      info_value<cl_context>(next_dispatch(program).clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  // If there is no key, launches must not pass for those of the program's previous build.
  store_recipe(program, std::make_shared<const ProgramRecipe>(recipe));
  with_files([&] {
    set_keys(recipe,
             persona::source_keys(
                 step, persona::with_specialization_constants(recipe.text, recipe.constants),
                 recipe.options, recipe.headers));
  });
  capture_outcome(context, program, std::move(recipe), devices, code);
}

cl_program create_with_source(cl_context context, cl_uint count, const char** strings,
                              const size_t* lengths, cl_int* code) {
  cl_program program =
      next_dispatch(context).clCreateProgramWithSource(context, count, strings, lengths, code);
  if (program == nullptr) return nullptr;
  contain_errors([&] {
    ProgramRecipe recipe;
    for (cl_uint index = 0; index < count; ++index) {
      if (strings[index] == nullptr) continue;
      const bool has_length = lengths != nullptr && lengths[index] != 0;
      const std::string_view text =
          has_length ? std::string_view(strings[index], lengths[index]) : strings[index];
      recipe.text += text.substr(0, text.find('\0'));
    }
    store_recipe(program, std::make_shared<ProgramRecipe>(std::move(recipe)));
  });
  return program;
}

cl_program create_with_il(cl_context context, const void* il, size_t length, cl_int* code) {
  cl_program program = next_dispatch(context).clCreateProgramWithIL(context, il, length, code);
  if (program == nullptr) return nullptr;
  contain_errors([&] {
    store_recipe(program, std::make_shared<ProgramRecipe>(ProgramRecipe{
                              ProgramRecipe::Origin::il, {static_cast<const char*>(il), length}}));
  });
  return program;
}

cl_int set_constant(cl_program program, cl_uint id, size_t size, const void* value) {
  const cl_int code =
      next_dispatch(program).clSetProgramSpecializationConstant(program, id, size, value);
  contain_errors([&] {
    const auto known = recipe_of(program);
    if (code != CL_SUCCESS || !known) return;
    const auto recipe = std::make_shared<ProgramRecipe>(*known);
    recipe->constants.emplace_back(id, std::string(static_cast<const char*>(value), size));
    store_recipe(program, recipe);
  });
  return code;
}

/// A binary from an earlier run has no source from which to compute a key. Rejecting it, as a
/// replay would, makes the application build from source.
cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const size_t* lengths, const unsigned char** binaries,
                              cl_int* statuses, cl_int* code) {
  const auto& cl = next_dispatch(context);
  cl_program program =
      cl.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, code);
  if (program == nullptr) return nullptr;
  bool is_known = true;
  contain_errors([&] {
    const std::string key = key_of_binary({reinterpret_cast<const char*>(binaries[0]), lengths[0]});
    store_recipe(program, std::make_shared<ProgramRecipe>(
                              ProgramRecipe{.origin = ProgramRecipe::Origin::binary, .key = key}));
    is_known = !key.empty();
    if (!is_known)
      capture_note(
          "a program binary from before this run was refused, so that the application builds from "
          "source");
  });
  if (is_known) return program;
  cl.clReleaseProgram(program);
  if (statuses != nullptr) std::fill_n(statuses, count, CL_INVALID_BINARY);
  if (code != nullptr) *code = CL_INVALID_BINARY;
  return nullptr;
}

cl_program create_with_built_in(cl_context context, cl_uint count, const cl_device_id* devices,
                                const char* names, cl_int* code) {
  cl_program program = next_dispatch(context).clCreateProgramWithBuiltInKernels(
      context, count, devices, names, code);
  contain_errors([&] { store_recipe(program, nullptr); });
  return program;
}

cl_int program_info(cl_program program, cl_program_info id, size_t size, void* value,
                    size_t* size_ret) {
  const auto& cl = next_dispatch(program);
  const cl_int code = cl.clGetProgramInfo(program, id, size, value, size_ret);
  if (code != CL_SUCCESS || id != CL_PROGRAM_BINARIES || value == nullptr) return code;
  contain_errors([&] {
    const auto recipe = recipe_of(program);
    const auto sizes =
        info_list<std::size_t>(cl.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    for (std::size_t index = 0; recipe && index < sizes.size(); ++index) {
      if (const char* bytes = static_cast<char**>(value)[index])
        capture_binary({bytes, sizes[index]}, recipe->key);
    }
  });
  return code;
}

void notify_of_build(Notify notify, cl_program program, void* data) {
  if (notify == nullptr) return;
  const RunningCallback running;
  notify(program, data);
}

// These three build synchronously, as the specification allows, and then call pfn_notify.

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, Notify notify, void* data) {
  const cl_int code = next_dispatch(program).clBuildProgram(
      program, count, devices, options, nullptr, notify != nullptr ? nullptr : data);
  contain_errors([&] {
    capture_build(program, BuildStep::build, options, {}, device_span(count, devices), code);
  });
  if (is_build_result(code)) notify_of_build(notify, program, data);
  return code;
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, Notify notify, void* data) {
  const cl_int code = next_dispatch(program).clCompileProgram(program, count, devices, options,
                                                              header_count, headers, names, nullptr,
                                                              notify != nullptr ? nullptr : data);
  if (!is_build_result(code)) return code;
  contain_errors([&] {
    std::vector<persona::EmbeddedHeader> embedded;
    for (cl_uint index = 0; index < header_count; ++index) {
      if (const auto header = recipe_of(headers[index]))
        embedded.push_back({names[index], header->text});
    }
    capture_build(program, BuildStep::compile, options, std::move(embedded),
                  device_span(count, devices), code);
  });
  notify_of_build(notify, program, data);
  return code;
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint input_count, const cl_program* inputs,
                        Notify notify, void* data, cl_int* code_ret) {
  cl_int code = CL_SUCCESS;
  cl_program program =
      next_dispatch(context).clLinkProgram(context, count, devices, options, input_count, inputs,
                                           nullptr, notify != nullptr ? nullptr : data, &code);
  if (code_ret != nullptr) *code_ret = code;
  if (!is_build_result(code)) return program;
  contain_errors([&] {
    store_recipe(program, nullptr);
    ProgramRecipe recipe{.origin = ProgramRecipe::Origin::link,
                         .step = BuildStep::link,
                         .options = options != nullptr ? options : ""};
    std::vector<persona::ProgramKeys> keys;
    for (cl_program input : std::span(inputs, input_count)) {
      const auto& known = recipe.inputs.emplace_back(recipe_of(input));
      keys.push_back(known ? persona::ProgramKeys{known->key, known->unversioned_key}
                           : persona::ProgramKeys{});
    }
    set_keys(recipe, persona::link_keys(keys, recipe.options));
    capture_outcome(context, program, std::move(recipe), device_span(count, devices), code);
  });
  notify_of_build(notify, program, data);
  return program;
}

}  // namespace

std::shared_ptr<const ProgramRecipe> recipe_of(cl_program program) {
  const Lock lock(Guarded::tables);
  const auto found = recipes().find(program);
  return found != recipes().end() ? found->second : nullptr;
}

std::vector<Hook> program_hooks() {
  return {
      HOOK(clCreateProgramWithSource, create_with_source, 100),
      HOOK(clCreateProgramWithBinary, create_with_binary, 100),
      HOOK(clCreateProgramWithBuiltInKernels, create_with_built_in, 120),
      HOOK(clCreateProgramWithIL, create_with_il, 210),
      HOOK(clSetProgramSpecializationConstant, set_constant, 220),
      HOOK(clGetProgramInfo, program_info, 100),
      HOOK(clBuildProgram, build_program, 100),
      HOOK(clCompileProgram, compile_program, 120),
      HOOK(clLinkProgram, link_program, 120),
  };
}

}  // namespace clpersona::recorder::layer
