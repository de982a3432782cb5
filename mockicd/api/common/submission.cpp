#include "mockicd/api/common/submission.hpp"

namespace clpersona::mockicd {

Submission::Submission(cl_command_queue queue_handle, cl_uint wait_count, const cl_event* wait_list,
                       cl_event* event)
    : queue(from_handle<Queue>(queue_handle)), device(*queue.device), event_(event) {
  if (queue.is_on_device()) reject(CL_INVALID_COMMAND_QUEUE, "the queue is on the device");
  if (wait_list == nullptr) {
    if (wait_count == 0) return;
    apply_rule(Rule::wait_list_null, device, "the wait list of {} events is NULL", wait_count);
    return;
  }
  if (wait_count == 0) apply_rule(Rule::wait_list_empty, device, "a wait list has a count of 0");
  for (cl_event handle : std::span(wait_list, wait_count)) {
    if (handle == nullptr) {
      apply_rule(Rule::wait_list_null_event, device, "the wait list holds NULL");
      continue;
    }
    auto& earlier = from_handle<Event>(handle, CL_INVALID_EVENT_WAIT_LIST);
    if (earlier.context != queue.context) {
      apply_rule(Rule::wait_list_other_context, device, "an event is not of the queue's context");
    }
    wait_list_.emplace_back(&earlier);
  }
}

Memory& Submission::use(Memory& memory) {
  if (memory.context != queue.context) {
    apply_rule(Rule::mem_of_other_context, device, "the cl_mem is not of the queue's context");
  }
  memories_.push_back(&memory);
  return memory;
}

Memory& Submission::use_buffer(cl_mem handle) {
  auto& memory = from_handle<Memory>(handle);
  if (memory.type != CL_MEM_OBJECT_BUFFER) reject(CL_INVALID_MEM_OBJECT, "the cl_mem is no buffer");
  return use(memory);
}

Memory& Submission::use_image(cl_mem handle) {
  auto& memory = from_handle<Memory>(handle);
  if (!memory.image) reject(CL_INVALID_MEM_OBJECT, "the cl_mem is no image");
  if (device.number(CL_DEVICE_IMAGE_SUPPORT) == 0) {
    apply_rule(Rule::image_unsupported, device,
               "CL_DEVICE_IMAGE_SUPPORT of the queue's device is false");
  }
  return use(memory);
}

bool Submission::prepare() {
  for (Memory* memory : memories_) memory->prepare_for(device);
  return may_run_at_once_ && event_ == nullptr && wait_list_.empty() && queue.is_idle() &&
         !device.strict && !skips_work_ && !Call::current().delayed &&
         queue.unmodelled_failure() == CL_SUCCESS;
}

cl_int Submission::enqueue(cl_command_type type, bool blocking, std::function<void()> work) {
  if (std::optional<DeferredError>& delayed = Call::current().delayed) {
    work = [rejection = std::exchange(delayed, std::nullopt)->rejection] {
      throw Rejection(rejection);
    };
  } else if (skips_work_) {
    work = nullptr;
  }
  const Ref<Event> command = create<Event>(queue, type, std::move(work));
  if (event_ != nullptr) command->handle();  // it may fail, and must do so before anything runs
  command->uses = std::move(kept_);
  command->uses.insert(command->uses.end(), memories_.begin(), memories_.end());
  queue.enqueue(*command, wait_list_);
  if (blocking) {
    command->wait();
    // Many programs wait only by reading, and would take stale bytes for a kernel's results.
    // It lasts until clFinish, since pyopencl tries again after this code.
    if (const cl_int code = queue.unmodelled_failure(); code != CL_SUCCESS) return code;
    if (command->status() == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
      apply_rule(Rule::blocking_after_failed_event, device, "an event in the wait list has failed");
    } else if (command->status() != CL_COMPLETE) {
      return command->status();
    }
  }
  if (event_ != nullptr) *event_ = command->retained_handle();
  return CL_SUCCESS;
}

}  // namespace clpersona::mockicd
