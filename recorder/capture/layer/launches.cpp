// Tracks kernel arguments, and records the launches that the driver refuses.

#include "recorder/capture/layer/launches.hpp"

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "persona/json/program_json.hpp"
#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "recorder/capture/layer/locks.hpp"
#include "recorder/capture/layer/pending_launches.hpp"
#include "support/error.hpp"
#include "support/opencl/icd.hpp"

namespace clpersona::recorder::layer {
namespace {

/// The errors that depend on the kernel and the work sizes. Other errors concern handles, unset
/// arguments or free memory, which a persona checks for itself.
constexpr cl_int launch_limit_errors[] = {CL_OUT_OF_RESOURCES, CL_INVALID_WORK_GROUP_SIZE,
                                          CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_GLOBAL_WORK_SIZE,
                                          CL_INVALID_VALUE};

auto& arguments_by_kernel() {
  static auto& instance = *new std::unordered_map<cl_kernel, KernelArguments>;
  return instance;
}

template <class Change>
void change_arguments(cl_kernel kernel, const Change& change) {
  contain_errors([&] {
    const Lock lock(Guarded::tables);
    if (kernel != nullptr) change(arguments_by_kernel()[kernel]);
  });
}

void forget_arguments(cl_kernel kernel) {
  change_arguments(kernel, [](KernelArguments& arguments) { arguments = {}; });
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* code) {
  cl_kernel kernel = next_dispatch(program).clCreateKernel(program, name, code);
  forget_arguments(kernel);
  return kernel;
}

cl_int create_kernels(cl_program program, cl_uint num_entries, cl_kernel* kernels,
                      cl_uint* count_ret) {
  cl_uint count = 0;
  const cl_int code = next_dispatch(program).clCreateKernelsInProgram(
      program, num_entries, kernels, count_ret != nullptr ? count_ret : &count);
  if (code != CL_SUCCESS || kernels == nullptr) return code;
  std::for_each_n(kernels, std::min(num_entries, count_ret != nullptr ? *count_ret : count),
                  forget_arguments);
  return code;
}

cl_kernel clone_kernel(cl_kernel source, cl_int* code) {
  cl_kernel kernel = next_dispatch(source).clCloneKernel(source, code);
  change_arguments(kernel, [&](KernelArguments& copy) { copy = arguments_by_kernel()[source]; });
  return kernel;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int code = next_dispatch(kernel).clSetKernelArg(kernel, index, size, value);
  if (code != CL_SUCCESS || (value != nullptr && !captures_results())) return code;
  change_arguments(kernel, [&](KernelArguments& arguments) {
    arguments.by_index[index] = {
        size, value != nullptr ? std::string(static_cast<const char*>(value), size) : ""};
  });
  return code;
}

cl_int set_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int code = next_dispatch(kernel).clSetKernelArgSVMPointer(kernel, index, pointer);
  if (code != CL_SUCCESS || !captures_results()) return code;
  change_arguments(kernel, [&](KernelArguments& arguments) {
    arguments.by_index[index] = {
        sizeof pointer, {reinterpret_cast<const char*>(&pointer), sizeof pointer}, true};
  });
  return code;
}

cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info id, size_t size, const void* value) {
  const cl_int code = next_dispatch(kernel).clSetKernelExecInfo(kernel, id, size, value);
  if (code != CL_SUCCESS || id != CL_KERNEL_EXEC_INFO_SVM_PTRS) return code;
  const auto* pointers = static_cast<void* const*>(value);
  change_arguments(kernel, [&](KernelArguments& arguments) {
    arguments.indirect_pointers.assign(pointers, pointers + size / sizeof(void*));
  });
  return code;
}

void capture_refusal(const LaunchCall& call, cl_int code) {
  if (call.dimensions > 3 || call.global_size == nullptr) return;
  const LaunchedKernel launched(call);
  persona::RefusedLaunch refused{.global = {call.global_size, call.global_size + call.dimensions},
                                 .code = code};
  if (call.local_size != nullptr)
    refused.group.assign(call.local_size, call.local_size + call.dimensions);
  for (const auto& [index, argument] : launched.arguments.by_index) {
    if (launched.signature->parameters.at(index).kind == persona::Parameter::Kind::local)
      refused.local_bytes += argument.size;
  }
  capture_event({{"device", launched.device},
                 {"key", launched.recipe->key},
                 {"kernel", launched.signature->name},
                 {"refused", persona::refused_launch_json(refused)}});
}

/// `enqueue` takes num_events_in_wait_list, event_wait_list and event.
template <class Enqueue>
cl_int record_launch(const LaunchCall& call, cl_event* event, const Enqueue& enqueue) {
  const cl_int code = captures_results() ? launch_between_snapshots(call, event, enqueue)
                                         : enqueue(call.wait_count, call.wait_list, event);
  if (code != CL_SUCCESS && std::ranges::count(launch_limit_errors, code) != 0) {
    contain_errors([&] { capture_refusal(call, code); });
  }
  return code;
}

cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                    const size_t* offset, const size_t* global_size, const size_t* local_size,
                    cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return record_launch(
      {queue, kernel, dimensions, offset, global_size, local_size, wait_count, wait_list}, event,
      [&](auto... events) {
        return next_dispatch(queue).clEnqueueNDRangeKernel(queue, kernel, dimensions, offset,
                                                           global_size, local_size, events...);
      });
}

cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                   const cl_event* wait_list, cl_event* event) {
  const std::size_t one = 1;
  return record_launch(
      {queue, kernel, 1, nullptr, &one, &one, wait_count, wait_list}, event,
      [&](auto... events) { return next_dispatch(queue).clEnqueueTask(queue, kernel, events...); });
}

}  // namespace

LaunchedKernel::LaunchedKernel(const LaunchCall& call) {
  const auto& cl = next_dispatch(call.queue);
  auto* const handle =
      info_value<cl_device_id>(cl.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
  const std::string name = text_answer(cl.clGetKernelInfo, call.kernel, CL_KERNEL_FUNCTION_NAME);
  recipe = recipe_of(info_value<cl_program>(cl.clGetKernelInfo, call.kernel, CL_KERNEL_PROGRAM));
  if (handle != nullptr && recipe) {
    device = identity_of(handle);
    program = captured_program(device, recipe->key);
  }
  if (!program || !program->kernel_positions.contains(name))
    fail("launches of kernel {}, because its program was not recorded", name);
  signature = &program->kernels[program->kernel_positions.at(name)].signature;
  const Lock lock(Guarded::tables);
  arguments = arguments_by_kernel()[call.kernel];
}

std::vector<Hook> launch_hooks() {
  return {
      HOOK(clCreateKernel, create_kernel, 100),
      HOOK(clCreateKernelsInProgram, create_kernels, 100),
      HOOK(clCloneKernel, clone_kernel, 210),
      HOOK(clSetKernelArg, set_argument, 100),
      HOOK(clSetKernelArgSVMPointer, set_pointer, 200),
      HOOK(clSetKernelExecInfo, set_exec_info, 200),
      HOOK(clEnqueueNDRangeKernel, launch_range, 100),
      HOOK(clEnqueueTask, launch_task, 100),
  };
}

}  // namespace clpersona::recorder::layer
