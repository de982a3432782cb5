// Follows kernels' arguments, and keeps the launches that the driver refuses.

#include "recorder/capture/layer/launches.hpp"

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "persona/json/program_json.hpp"
#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "recorder/capture/layer/snapshots.hpp"
#include "support/error.hpp"
#include "support/opencl/icd.hpp"

namespace clpersona::recorder::layer {
namespace {

/// The codes that follow from the kernel and the launch's sizes. The others are of handles,
/// unset arguments or free memory, which a persona judges for itself.
constexpr cl_int refusals_of_shape[] = {CL_OUT_OF_RESOURCES, CL_INVALID_WORK_GROUP_SIZE,
                                        CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_GLOBAL_WORK_SIZE,
                                        CL_INVALID_VALUE};

auto& set_arguments() {
  static auto& only = *new std::unordered_map<cl_kernel, SetArguments>;
  return only;
}

template <class Change>
void change_arguments(cl_kernel kernel, const Change& change) {
  quietly([&] {
    const std::scoped_lock held(tables_lock());
    if (kernel != nullptr) change(set_arguments()[kernel]);
  });
}

void forget_arguments(cl_kernel kernel) {
  change_arguments(kernel, [](SetArguments& all) { all = {}; });
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* code) {
  cl_kernel kernel = next(program).clCreateKernel(program, name, code);
  forget_arguments(kernel);
  return kernel;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count_ret) {
  cl_uint count = 0;
  const cl_int code = next(program).clCreateKernelsInProgram(
      program, room, kernels, count_ret != nullptr ? count_ret : &count);
  if (code != CL_SUCCESS || kernels == nullptr) return code;
  std::for_each_n(kernels, std::min(room, count_ret != nullptr ? *count_ret : count),
                  forget_arguments);
  return code;
}

cl_kernel clone_kernel(cl_kernel source, cl_int* code) {
  cl_kernel kernel = next(source).clCloneKernel(source, code);
  change_arguments(kernel, [&](SetArguments& all) { all = set_arguments()[source]; });
  return kernel;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int code = next(kernel).clSetKernelArg(kernel, index, size, value);
  if (code != CL_SUCCESS || (value != nullptr && !captures_results())) return code;
  change_arguments(kernel, [&](SetArguments& all) {
    all.by_index[index] = {
        size, value != nullptr ? std::string(static_cast<const char*>(value), size) : ""};
  });
  return code;
}

cl_int set_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int code = next(kernel).clSetKernelArgSVMPointer(kernel, index, pointer);
  if (code != CL_SUCCESS || !captures_results()) return code;
  change_arguments(kernel, [&](SetArguments& all) {
    all.by_index[index] = {
        sizeof pointer, {reinterpret_cast<const char*>(&pointer), sizeof pointer}, true};
  });
  return code;
}

cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info id, size_t size, const void* value) {
  const cl_int code = next(kernel).clSetKernelExecInfo(kernel, id, size, value);
  if (code != CL_SUCCESS || id != CL_KERNEL_EXEC_INFO_SVM_PTRS) return code;
  const auto* pointers = static_cast<void* const*>(value);
  change_arguments(kernel, [&](SetArguments& all) {
    all.indirect_pointers.assign(pointers, pointers + size / sizeof(void*));
  });
  return code;
}

void capture_refusal(const LaunchCall& call, cl_int code) {
  if (call.dimensions > 3 || call.global == nullptr) return;
  const LaunchSubject subject(call);
  persona::RefusedLaunch refused{.global = {call.global, call.global + call.dimensions},
                                 .code = code};
  if (call.group != nullptr) refused.group.assign(call.group, call.group + call.dimensions);
  for (const auto& [index, argument] : subject.arguments.by_index) {
    if (subject.signature->parameters.at(index).kind == persona::Parameter::Kind::local)
      refused.local_bytes += argument.size;
  }
  capture_event({{"device", subject.device},
                 {"key", subject.recipe->key},
                 {"kernel", subject.signature->name},
                 {"refused", persona::refused_launch_json(refused)}});
}

/// `enqueue` is given the wait list and the event.
template <class Enqueue>
cl_int watched_launch(const LaunchCall& call, cl_event* event, const Enqueue& enqueue) {
  const cl_int code = captures_results() ? launch_between_snapshots(call, event, enqueue)
                                         : enqueue(call.wait_count, call.wait_list, event);
  if (code != CL_SUCCESS && std::ranges::count(refusals_of_shape, code) != 0) {
    quietly([&] { capture_refusal(call, code); });
  }
  return code;
}

cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                    const size_t* offset, const size_t* global, const size_t* group,
                    cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return watched_launch({queue, kernel, dimensions, offset, global, group, wait_count, wait_list},
                        event, [&](auto... events) {
                          return next(queue).clEnqueueNDRangeKernel(
                              queue, kernel, dimensions, offset, global, group, events...);
                        });
}

cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                   const cl_event* wait_list, cl_event* event) {
  const std::size_t one = 1;
  return watched_launch(
      {queue, kernel, 1, nullptr, &one, &one, wait_count, wait_list}, event,
      [&](auto... events) { return next(queue).clEnqueueTask(queue, kernel, events...); });
}

}  // namespace

LaunchSubject::LaunchSubject(const LaunchCall& call) {
  const auto& cl = next(call.queue);
  auto* const handle = answer<cl_device_id>(cl.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
  const std::string name = text_answer(cl.clGetKernelInfo, call.kernel, CL_KERNEL_FUNCTION_NAME);
  recipe = recipe_of(answer<cl_program>(cl.clGetKernelInfo, call.kernel, CL_KERNEL_PROGRAM));
  if (handle != nullptr && recipe) {
    device = identity_of(handle);
    program = captured_program(device, recipe->key);
  }
  for (std::size_t index = 0; program && index < program->kernels.size(); ++index) {
    if (program->kernels[index].signature.name == name)
      signature = &program->kernels[index].signature;
  }
  if (signature == nullptr) fail("launches of {}: its program is not known", name);
  const std::scoped_lock held(tables_lock());
  arguments = set_arguments()[call.kernel];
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
