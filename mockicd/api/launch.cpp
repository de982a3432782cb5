// Validating and enqueueing kernel launches. executor/ does their work.

#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/early_writes.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/submission.hpp"
#include "mockicd/executor/executors.hpp"
#include "mockicd/observe/journal.hpp"
#include "mockicd/program/kernel_answers.hpp"
#include "mockicd/program/kernel_limits.hpp"
#include "mockicd/program/range_checks.hpp"

namespace clpersona::mockicd {
namespace {

const KernelOnDevice& kernel_for_queue(RuleContext rules, const Kernel& kernel,
                                       const Queue& queue) {
  if (kernel.context != queue.context) {
    apply_rule(Rule::launch_foreign_queue, rules,
               "kernel {} belongs to another context than command_queue", kernel.name());
  }
  const KernelOnDevice* on_device = kernel.find(*queue.device);
  if (on_device == nullptr) {
    reject("kernel-not-built", CL_INVALID_PROGRAM_EXECUTABLE,
           "kernel {} is not built for the queue's device", kernel.name());
  }
  return *on_device;
}

void check_recorded_refusals(const Kernel& kernel, const KernelOnDevice& on,
                             const RangeArguments& given) {
  if (on.built.recorded == nullptr || on.built.recorded->refused.empty() || given.dimensions > 3)
    return;
  const auto sizes = [&](const std::size_t* list) {
    return std::span(list, list != nullptr ? given.dimensions : 0);
  };
  for (const persona::RefusedLaunch& refused : on.built.recorded->refused) {
    if (std::ranges::equal(refused.global, sizes(given.global)) &&
        std::ranges::equal(refused.group, sizes(given.local)) &&
        refused.local_bytes == kernel.local_argument_bytes()) {
      reject("recorded-refusal", refused.code,
             "kernel {}: the real device refused this launch when it was recorded", kernel.name());
    }
  }
}

void use_memory_argument(Submission& command, const Kernel& kernel, std::size_t index) {
  const persona::Parameter& parameter = kernel.signature().parameters[index];
  auto* memory = static_cast<Memory*>(Object::find(kernel.arguments[index].address, Kind::memory));
  if (memory == nullptr) {
    reject("released-argument", CL_INVALID_MEM_OBJECT,
           "kernel {}: the cl_mem of argument {} ({}) has been released or was never valid",
           kernel.name(), index, parameter.name);
  }
  command.use(*memory);
  if (parameter.address != CL_KERNEL_ARG_ADDRESS_CONSTANT) return;
  const std::uint64_t limit = command.device.number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  if (memory->size <= limit) return;
  apply_kernel_rule(Rule::launch_constant_buffer_over_limit,
                    RuleContext(command).resting_on(limit_guesses(
                        command.device, {{CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, memory->size}})),
                    kernel.name(), "kernel {}: argument {}: {}", kernel.name(), index,
                    exceeds_limit("the __constant buffer's size", memory->size,
                                  "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", limit));
}

void check_sampler_argument(Submission& command, const Kernel& kernel, const KernelOnDevice& on,
                            std::size_t index) {
  const KernelArgument& argument = kernel.arguments[index];
  if (!argument.sampler || Object::find(argument.address, Kind::sampler) != nullptr) return;
  // Unless the driver was seen to refuse the launch, it matters only once the kernel runs.
  const Outcome* known = command.device.known_outcome(Rule::launch_released_sampler);
  const bool is_refused = known != nullptr && known->kind == Outcome::Kind::rejected;
  if (!is_refused && !command.device.strict && !executor::executors().can_run(on)) return;
  apply_rule(Rule::launch_released_sampler, command,
             "kernel {}: the cl_sampler of argument {} ({}) has been released", kernel.name(),
             index, kernel.signature().parameters[index].name);
}

bool reaches_system_memory(const Device& device) {
  return (device.number(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0 ||
         device.number(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL) != 0;
}

void check_pointer_argument(Submission& command, const Kernel& kernel, std::size_t index) {
  command.use_shared_memory();
  const void* pointer = kernel.arguments[index].address;
  if (pointer == nullptr || find_shared_allocation(*kernel.context, pointer) ||
      reaches_system_memory(command.device)) {
    return;
  }
  apply_rule(Rule::launch_system_pointer_unsupported, command,
             "kernel {}: argument {} ({}) points to no SVM allocation, and the device lacks "
             "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM",
             kernel.name(), index, kernel.signature().parameters[index].name);
}

/// Returns whether every argument is set.
bool use_arguments(Submission& command, const Kernel& kernel, const KernelOnDevice& on) {
  using ParameterKind = persona::Parameter::Kind;
  bool are_set = true;
  for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
    const KernelArgument& argument = kernel.arguments[index];
    const persona::Parameter& parameter = kernel.signature().parameters[index];
    if (argument.form == KernelArgument::Form::unset) {
      apply_rule(Rule::launch_unset_argument, command, "kernel {}: argument {} ({}) is not set",
                 kernel.name(), index, parameter.name);
      are_set = false;
    } else if (argument.form == KernelArgument::Form::pointer) {
      check_pointer_argument(command, kernel, index);
    } else if (parameter.kind == ParameterKind::sampler) {
      check_sampler_argument(command, kernel, on, index);
    } else if (argument.form == KernelArgument::Form::handle && argument.address != nullptr &&
               parameter.kind != ParameterKind::queue) {
      use_memory_argument(command, kernel, index);
    }
  }
  if (!kernel.indirect_pointers.empty()) command.use_shared_memory();
  return are_set;
}

void check_local_memory(RuleContext rules, const Kernel& kernel, const KernelOnDevice& on) {
  const std::uint64_t arguments = kernel.local_argument_bytes();
  if (arguments == 0) return;
  const std::uint64_t needed = needed_local_bytes(on.built, on.device, arguments);
  const std::uint64_t limit = on.device.number(CL_DEVICE_LOCAL_MEM_SIZE);
  if (needed <= limit) return;
  // What the compiler adds to the kernel's own memory may be all that is too much.
  const bool is_overhead =
      saturating_add(on.built.code.local_bytes, arguments) <= limit &&
      known_kernel_answer(on.built, on.device, CL_KERNEL_LOCAL_MEM_SIZE) == nullptr;
  const Guesses guesses =
      is_overhead ? compiler_guess(on.device, persona::CompilerFact::kernel_local_overhead, "=0")
                  : limit_guesses(on.device, {{CL_DEVICE_LOCAL_MEM_SIZE, needed}});
  apply_kernel_rule(Rule::launch_local_argument_over_limit, rules.resting_on(guesses),
                    kernel.name(), "kernel {}: {}", kernel.name(),
                    exceeds_limit("its local memory, including __local arguments", needed,
                                  "CL_DEVICE_LOCAL_MEM_SIZE", limit));
}

/// The argument that a blocking write has just written, if that write returned early.
Memory* argument_written_early(const Kernel& kernel) {
  const EarlyWrite* write = kernel.context->early_write.get();
  const auto is_written = [&](const KernelArgument& argument) {
    return argument.form == KernelArgument::Form::handle && argument.address == write->buffer;
  };
  if (write == nullptr || std::ranges::none_of(kernel.arguments, is_written)) return nullptr;
  return static_cast<Memory*>(Object::find(write->buffer, Kind::memory));
}

}  // namespace

cl_int enqueue_kernel(Submission command, cl_kernel handle, const RangeArguments& given,
                      cl_command_type type) {
  if (handle == nullptr) {
    apply_rule(Rule::launch_null_kernel, command, "kernel is NULL");
    return command.submit(type);
  }
  auto& kernel = from_handle<Kernel>(handle);
  const KernelOnDevice& on = kernel_for_queue(command, kernel, command.queue);
  command.details |=
      details_if(given.local != nullptr, Detail::local_size) |
      details_if(given.offset != nullptr, Detail::offset) |
      details_if(given.global == nullptr, Detail::null) |
      details_if(kernel.signature().required_work_group_size[0] != 0, Detail::required_size);
  const RuleContext rules = RuleContext(on.device, &command.deferred).with(command.details);
  const bool has_arguments = use_arguments(command, kernel, on);
  check_recorded_refusals(kernel, on, given);
  for (const LimitViolation& violation : on.built.limit_violations) {
    if (violation.due == Outcome::Stage::enqueue) apply_limit_rule(violation, rules);
  }
  const std::optional<NDRange> range = checked_range(rules, given, on);
  check_local_memory(rules, kernel, on);
  command.end_checks();
  if (!range || !has_arguments || command.skips_work()) return command.submit(type);

  if (on.built.tally == nullptr) on.built.tally = &journal().tally_of(kernel.name());
  LaunchTally& tally = *on.built.tally;
  command.mark_as_launch(tally);
  const UnseenWrite unseen(command, argument_written_early(kernel));
  cl_int code = CL_SUCCESS;
  // A test may add a stand-in between the recording of a launch and its runs.
  if (command.is_recording() || executor::executors().can_run(on)) {
    command.always_queue();
    code = command.submit(type, CL_FALSE, [launch = executor::Launch(kernel, on, *range)] {
      if (!executor::executors().can_run(launch.kernel)) return;
      journal().count_launch_tried();
      if (executor::executors().run(launch)) journal().count_launch_run(*launch.kernel.built.tally);
    });
  } else {
    code = command.submit(type);
  }
  if (!command.is_recording()) journal().count_launch(tally);
  return code;
}

CL_ENTRY cl_int CL_API_CALL clEnqueueNDRangeKernel(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t* global_work_offset, const size_t* global_work_size, const size_t* local_work_size,
    cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                 local_work_size, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    return enqueue_kernel(
        {deferred, command_queue, num_events_in_wait_list, event_wait_list, event}, kernel,
        {work_dim, global_work_offset, global_work_size, local_work_size},
        CL_COMMAND_NDRANGE_KERNEL);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                                          cl_uint num_events_in_wait_list,
                                          const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, kernel, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    const std::size_t one = 1;
    return enqueue_kernel(
        {deferred, command_queue, num_events_in_wait_list, event_wait_list, event}, kernel,
        {1, nullptr, &one, &one}, CL_COMMAND_TASK);
  });
}

CL_ENTRY cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSizeKHR(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t* global_work_offset, const size_t* global_work_size,
    size_t* suggested_local_work_size) {
  return CL_CALL(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                 suggested_local_work_size)([&] {
    const auto& queue = from_handle<Queue>(command_queue);
    const KernelOnDevice& on = kernel_for_queue(*queue.device, from_handle<Kernel>(kernel), queue);
    const auto range =
        checked_range(on.device, {work_dim, global_work_offset, global_work_size, nullptr}, on);
    if (!range)
      reject("no-work-items", CL_INVALID_GLOBAL_WORK_SIZE,
             "global_work_size describes no work-items");
    if (suggested_local_work_size == nullptr)
      reject("null-output", CL_INVALID_VALUE, "suggested_local_work_size is NULL");
    std::copy_n(local_size_of(*range, on).begin(), work_dim, suggested_local_work_size);
  });
}

}  // namespace clpersona::mockicd
