// Creating, finalizing and enqueueing command-buffers. recorded_commands.cpp fills them.

#include "mockicd/api/ext/command_buffer.hpp"

#include <queue>

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/properties.hpp"
#include "mockicd/api/common/submission.hpp"
#include "mockicd/api/ext/functions.hpp"
#include "mockicd/observe/journal.hpp"

namespace clpersona::mockicd {
namespace {

constexpr cl_int incompatible_queue_error = -1140;
constexpr cl_command_type command_buffer_command = 0x12A8;
constexpr cl_properties command_buffer_flags_name = 0x1293;
constexpr cl_bitfield simultaneous_use_flag = 1U << 0;
constexpr cl_uint supported_queue_flags_query = 0x129A;
constexpr cl_uint command_buffer_capabilities_query = 0x12A9;
constexpr cl_uint required_queue_flags_query = 0x12AA;
constexpr cl_bitfield simultaneous_use_capability = 1U << 2;
constexpr cl_bitfield out_of_order_capability = 1U << 3;

/// A profile can resolve some of an extension's functions and not others. No driver does.
void require_usable_command_buffers(const Platform& platform) {
  for (const char* name :
       {"clFinalizeCommandBufferKHR", "clEnqueueCommandBufferKHR", "clReleaseCommandBufferKHR"}) {
    if (std::ranges::count(platform.profile.extension_functions.names, name) != 0) continue;
    cannot_model("partial-command-buffers", CL_INVALID_OPERATION,
                 "the persona has only a part of cl_khr_command_buffer: it lacks {}", name);
  }
}

void check_queue_suits_commands(const Queue& queue) {
  const Device& device = *queue.device;
  const cl_bitfield supported =
      has_change(device, CommandBufferChange::supported_queue_properties)
          ? device.number(supported_queue_flags_query)
      : (device.number(command_buffer_capabilities_query) & out_of_order_capability) != 0
          ? ~cl_bitfield{0}
          : ~cl_bitfield{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  const auto text = [](cl_bitfield flags) {
    return persona::flags_text(persona::Symbols::queue_properties, flags);
  };
  if (const cl_bitfield surplus = queue.flags & ~supported; surplus != 0) {
    reject("unsupported-queue-property", incompatible_queue_error,
           "the device has no command-buffers on a queue with {}", text(surplus));
  }
  if (const cl_bitfield missing = device.number(required_queue_flags_query) & ~queue.flags;
      missing != 0) {
    reject("missing-queue-property", incompatible_queue_error,
           "the device's command-buffers need a queue with {}", text(missing));
  }
}

void check_command_buffer_flags(const CommandBuffer& buffer) {
  const Device& device = *buffer.queue->device;
  const bool knows_simultaneous_use =
      !buffer.has(CommandBufferChange::no_pending_state) ||
      device.has_extension("cl_khr_command_buffer_mutable_dispatch");
  const cl_bitfield simultaneous =
      knows_simultaneous_use ? buffer.flags & simultaneous_use_flag : 0;
  if (without_extension_flags(device, Place::command_buffer_flag, buffer.flags & ~simultaneous) !=
      0) {
    reject("unknown-flag", CL_INVALID_VALUE,
           "CL_COMMAND_BUFFER_FLAGS_KHR ({:#x}) contains an unknown flag", buffer.flags);
  }
  if (simultaneous != 0 &&
      (device.number(command_buffer_capabilities_query) & simultaneous_use_capability) == 0) {
    reject("simultaneous-use", CL_INVALID_PROPERTY,
           "the device lacks CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR");
  }
}

Ref<CommandBuffer> make_command_buffer(std::span<const cl_command_queue> queues,
                                       const cl_properties* properties) {
  Ref<CommandBuffer> buffer = create<CommandBuffer>(host_queue(queues[0]));
  const Device& device = *buffer->queue->device;
  require_usable_command_buffers(device.platform);
  if (queues.size() > 1) {
    if (device.has_extension("cl_khr_command_buffer_multi_device"))
      cannot_model("multi-queue-command-buffer", CL_INVALID_OPERATION,
                   "a command-buffer for several queues");
    reject("queue-count", CL_INVALID_VALUE, "num_queues ({}) is not 1", queues.size());
  }
  if (!buffer->has(CommandBufferChange::any_supported_queue))
    check_queue_suits_commands(*buffer->queue);
  buffer->properties = property_list(properties);
  for_each_property(buffer->properties, device, Rule::command_buffer_repeated_property,
                    [&](cl_properties name, cl_properties value) {
                      if (name == command_buffer_flags_name) {
                        buffer->flags = value;
                      } else {
                        check_extension_property(Place::command_buffer_property, name, device,
                                                 Rule::command_buffer_unknown_property);
                      }
                    });
  check_command_buffer_flags(*buffer);
  return buffer;
}

/// For an out-of-order queue: of the commands that may run next, always the one recorded last.
std::vector<Command> in_least_convenient_order(CommandBuffer& buffer) {
  const std::size_t count = buffer.recorded.size();
  std::vector<std::vector<std::size_t>> followers(count);
  std::vector<std::size_t> awaited(count);
  std::priority_queue<std::size_t> ready;
  std::optional<std::size_t> barrier;
  std::size_t unordered_from = 0;  // a barrier follows every command before this one
  for (std::size_t at = 0; at < count; ++at) {
    const auto follow = [&](std::size_t earlier) {
      followers[earlier].push_back(at);
      ++awaited[at];
    };
    for (const cl_uint sync_point : buffer.wait_lists[at]) follow(sync_point - 1);
    if (barrier) follow(*barrier);
    if (buffer.recorded[at].type == CL_COMMAND_BARRIER) {
      while (buffer.wait_lists[at].empty() && unordered_from < at) follow(unordered_from++);
      barrier = at;
    }
    if (awaited[at] == 0) ready.push(at);
  }
  std::vector<Command> ordered;
  while (!ready.empty()) {
    const std::size_t next = ready.top();
    ready.pop();
    ordered.push_back(std::move(buffer.recorded[next]));
    for (const std::size_t follower : followers[next]) {
      if (--awaited[follower] == 0) ready.push(follower);
    }
  }
  return ordered;
}

void finalize_commands(CommandBuffer& buffer) {
  const Queue& queue = *buffer.queue;
  if (buffer.is_finalized()) {
    if (!buffer.has(CommandBufferChange::finalized_once)) return;
    return apply_rule(Rule::command_buffer_finalized_twice, *queue.device,
                      "command_buffer has already been finalized");
  }
  const bool reorders =
      queue.device->strict && (queue.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  buffer.finalized = std::make_shared<const std::vector<Command>>(
      reorders ? in_least_convenient_order(buffer) : std::move(buffer.recorded));
  buffer.recorded.clear();
  buffer.wait_lists.clear();
}

Queue& queue_to_run_on(const CommandBuffer& buffer, cl_uint count,
                       const cl_command_queue* handles) {
  if (count != (handles != nullptr ? 1 : 0)) {
    reject("queue-count", CL_INVALID_VALUE,
           "num_queues ({}) must be 0 if queues is NULL, and otherwise 1", count);
  }
  Queue& queue = handles != nullptr ? host_queue(*handles) : *buffer.queue;
  if (queue.context != buffer.context) {
    reject("other-context", CL_INVALID_CONTEXT,
           "the queue belongs to another context than command_buffer");
  }
  const bool takes_any_queue = buffer.has(CommandBufferChange::any_supported_queue);
  if (queue.device != buffer.queue->device) {
    reject("other-device", takes_any_queue ? CL_INVALID_DEVICE : incompatible_queue_error,
           "the queue has another device than the one that command_buffer was created for");
  }
  if (takes_any_queue) {
    check_queue_suits_commands(queue);
  } else if (queue.flags != buffer.queue->flags) {
    reject("other-queue-properties", incompatible_queue_error,
           "the queue has other properties than the one that command_buffer was created for");
  }
  return queue;
}

cl_int submit_commands(Submission& submission, const CommandBuffer& buffer) {
  if (!buffer.is_finalized())
    reject("not-finalized", CL_INVALID_OPERATION, "command_buffer has not been finalized");
  if (buffer.is_pending() && !buffer.has(CommandBufferChange::no_pending_state) &&
      (buffer.flags & simultaneous_use_flag) == 0) {
    apply_rule(Rule::command_buffer_still_pending, submission,
               "command_buffer is still pending, and lacks CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR");
  }
  for (const auto& [kernel, arguments] : buffer.kernels) {
    if (kernel->arguments == arguments) continue;
    apply_rule(Rule::recorded_argument_changed, submission,
               "kernel {}: an argument has changed since the launch was recorded", kernel->name());
    break;
  }
  std::vector<LaunchTally*> launches;
  for (const Command& command : *buffer.finalized) {
    for (const Ref<Object>& object : command.objects) {
      if (object->stale_mark() != nullptr) submission.use(static_cast<Memory&>(*object));
    }
    if (command.may_use_shared_memory) submission.use_shared_memory();
    if (command.launch != nullptr) launches.push_back(command.launch);
  }
  submission.always_queue();
  const cl_int code =
      submission.submit(command_buffer_command, CL_FALSE, [commands = buffer.finalized] {
        for (const Command& command : *commands) command.run();
      });
  for (LaunchTally* tally : launches) journal().count_launch(*tally);
  return code;
}

std::string command_buffer_state_bytes(CommandBuffer& buffer) {
  enum State : cl_uint { recording, executable, pending };
  if (!buffer.is_finalized()) return bytes_of(recording);
  const bool is_pending = buffer.is_pending() && !buffer.has(CommandBufferChange::no_pending_state);
  return bytes_of(is_pending ? pending : executable);
}

std::string command_buffer_context_bytes(CommandBuffer& buffer) {
  if (!buffer.has(CommandBufferChange::context_query)) {
    leave_unanswered(CL_INVALID_VALUE,
                     "this version of cl_khr_command_buffer has no query for the context");
  }
  return handle_bytes(buffer.context.get());
}

constexpr ObjectQuery<CommandBuffer> command_buffer_queries[] = {
    {0x1294, 100, [](CommandBuffer& it) { return handle_bytes(it.queue.get()); }},
    {0x1295, 100, [](CommandBuffer&) { return bytes_of<cl_uint>(1); }},  // the number of queues
    {0x1296, 100, [](CommandBuffer& it) { return bytes_of(it.references()); }},
    {0x1297, 100, command_buffer_state_bytes},
    {0x1298, 100, [](CommandBuffer& it) { return bytes_of(it.properties); }},
    {0x1299, 100, command_buffer_context_bytes},
};

CommandBufferHandle CL_API_CALL clCreateCommandBufferKHR(cl_uint num_queues,
                                                         const cl_command_queue* queues,
                                                         const cl_properties* properties,
                                                         cl_int* errcode_ret) {
  return CL_CALL(num_queues, queues, properties)(errcode_ret, [&] {
    if (num_queues == 0 || queues == nullptr)
      reject("no-queues", CL_INVALID_VALUE, "queues is NULL or num_queues is 0");
    return make_command_buffer({queues, num_queues}, properties)->retained_handle();
  });
}

cl_int CL_API_CALL clRetainCommandBufferKHR(CommandBufferHandle command_buffer) {
  return CL_CALL(command_buffer)([&] { from_handle<CommandBuffer>(command_buffer).retain(); });
}

cl_int CL_API_CALL clReleaseCommandBufferKHR(CommandBufferHandle command_buffer) {
  return CL_CALL(command_buffer)([&] { from_handle<CommandBuffer>(command_buffer).release(); });
}

cl_int CL_API_CALL clFinalizeCommandBufferKHR(CommandBufferHandle command_buffer) {
  return CL_CALL(command_buffer)(
      [&] { finalize_commands(from_handle<CommandBuffer>(command_buffer)); });
}

cl_int CL_API_CALL clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue* queues,
                                             CommandBufferHandle command_buffer,
                                             cl_uint num_events_in_wait_list,
                                             const cl_event* event_wait_list, cl_event* event) {
  return CL_CALL(num_queues, queues, command_buffer, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    const Ref<CommandBuffer> buffer = &from_handle<CommandBuffer>(command_buffer);
    // The application may have released its own reference to the command-buffer's queue.
    cl_command_queue queue = queue_to_run_on(*buffer, num_queues, queues).borrowed_handle();
    Submission submission(deferred, queue, num_events_in_wait_list, event_wait_list, event);
    return submit_commands(submission, *buffer);
  });
}

cl_int CL_API_CALL clGetCommandBufferInfoKHR(CommandBufferHandle command_buffer, cl_uint param_name,
                                             size_t param_value_size, void* param_value,
                                             size_t* param_value_size_ret) {
  return CL_CALL(command_buffer, param_name, param_value_size, param_value,
                 param_value_size_ret)([&] {
    auto& asked = from_handle<CommandBuffer>(command_buffer);
    answer_query(command_buffer_queries, asked, *asked.queue->device, param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

}  // namespace

bool has_change(const Device& device, CommandBufferChange change) {
  return device.extension_version("cl_khr_command_buffer").value_or(~cl_version{0}) >=
         CL_MAKE_VERSION(0, 9, static_cast<cl_version>(change));
}

std::vector<NamedFunction> command_buffer_functions() {
  return {NAMED_FUNCTION(clCreateCommandBufferKHR),  NAMED_FUNCTION(clRetainCommandBufferKHR),
          NAMED_FUNCTION(clReleaseCommandBufferKHR), NAMED_FUNCTION(clFinalizeCommandBufferKHR),
          NAMED_FUNCTION(clEnqueueCommandBufferKHR), NAMED_FUNCTION(clGetCommandBufferInfoKHR)};
}

}  // namespace clpersona::mockicd
