// A native kernel is the application's own function, so it always runs.

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/submission.hpp"

namespace clpersona::mockicd {

CL_ENTRY cl_int CL_API_CALL clEnqueueNativeKernel(
    cl_command_queue command_queue, void(CL_CALLBACK* user_func)(void*), void* args, size_t cb_args,
    cl_uint num_mem_objects, const cl_mem* mem_list, const void** args_mem_loc,
    cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(command_queue, user_func, args, cb_args, num_mem_objects, mem_list, args_mem_loc,
                 num_events_in_wait_list, event_wait_list, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    if ((command.device.number(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) == 0) {
      apply_rule(Rule::native_kernel_unsupported, command,
                 "CL_DEVICE_EXECUTION_CAPABILITIES lacks CL_EXEC_NATIVE_KERNEL");
    }
    if (user_func == nullptr)
      command.skip_work_if_tolerated(Rule::native_kernel_null_function, "user_func is NULL");
    if ((args == nullptr) != (cb_args == 0) || (args == nullptr && num_mem_objects != 0)) {
      command.skip_work_if_tolerated(Rule::native_kernel_arguments_mismatch,
                                     "args is inconsistent with cb_args or num_mem_objects");
      return command.submit(CL_COMMAND_NATIVE_KERNEL);
    }
    if ((mem_list == nullptr) != (num_mem_objects == 0) ||
        (args_mem_loc == nullptr) != (num_mem_objects == 0)) {
      command.skip_work_if_tolerated(
          Rule::native_kernel_memory_mismatch,
          "mem_list or args_mem_loc is inconsistent with num_mem_objects");
      return command.submit(CL_COMMAND_NATIVE_KERNEL);
    }
    const auto* start = static_cast<const std::byte*>(args);
    std::vector<std::pair<std::size_t, Memory*>> locations;
    for (cl_uint index = 0; index < num_mem_objects; ++index) {
      const auto offset =
          static_cast<std::size_t>(static_cast<const std::byte*>(args_mem_loc[index]) - start);
      if (saturating_add(offset, sizeof(void*)) > cb_args) {
        reject("memory-outside-arguments", CL_INVALID_VALUE,
               "args_mem_loc[{}] does not point into args", index);
      }
      locations.emplace_back(
          offset, mem_list[index] != nullptr ? &command.use_buffer(mem_list[index]) : nullptr);
    }
    command.calls_application();
    return command.submit(CL_COMMAND_NATIVE_KERNEL, CL_FALSE,
                          [user_func, locations, given = std::vector(start, start + cb_args)] {
                            std::vector<std::byte> copy = given;  // the function may change it
                            for (const auto& [offset, memory] : locations) {
                              const std::byte* bytes =
                                  memory != nullptr ? memory->bytes() : nullptr;
                              std::memcpy(&copy[offset], &bytes, sizeof bytes);
                            }
                            Call::call_application([&] { user_func(copy.data()); });
                          });
  });
}

}  // namespace clpersona::mockicd
