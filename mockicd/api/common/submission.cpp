#include "mockicd/api/common/submission.hpp"

#include <algorithm>

#include "mockicd/api/common/device_support.hpp"
#include "mockicd/core/memory/shared_memory.hpp"

namespace clpersona::mockicd {

Submission::Submission(DeferredErrorSlot& deferred_slot, cl_command_queue command_queue,
                       cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                       cl_event* event)
    : queue(host_queue(command_queue)),
      device(*queue.device),
      deferred(deferred_slot),
      event_(event) {
  begin_checks();
  if (event_wait_list == nullptr) {
    if (num_events_in_wait_list == 0) return;
    apply_rule(Rule::wait_list_null, *this,
               "event_wait_list is NULL, but num_events_in_wait_list is {}",
               num_events_in_wait_list);
    return;
  }
  if (num_events_in_wait_list == 0) {
    apply_rule(Rule::wait_list_empty, *this,
               "event_wait_list is not NULL, but num_events_in_wait_list is 0");
  }
  for (cl_event handle : std::span(event_wait_list, num_events_in_wait_list)) {
    if (handle == nullptr) {
      apply_rule(Rule::wait_list_null_event, *this, "an event in event_wait_list is NULL");
      continue;
    }
    auto& earlier =
        from_handle<Event>(handle, "an event in event_wait_list", CL_INVALID_EVENT_WAIT_LIST);
    if (earlier.context != queue.context) {
      apply_rule(Rule::wait_list_other_context, *this,
                 "an event in event_wait_list belongs to another context than command_queue");
    }
    wait_list_.emplace_back(&earlier);
  }
  details = details_if(!wait_list_.empty(), Detail::waiting);
}

Memory& Submission::use(Memory& memory) {
  if (memory.context != queue.context) {
    apply_rule(Rule::mem_of_other_context, *this,
               "{} belongs to another context than command_queue", argument_name(memory));
  }
  if (queue.context->devices.size() > 1) check_device_support(*this, memory);
  memories_.push_back(&memory);
  return memory;
}

Memory& Submission::use_any(cl_mem handle, Details side) {
  if (handle == nullptr) {
    apply_rule(Rule::mem_null, with(side), "{} is NULL", argument_name(handle, Kind::memory));
    cannot_model("null-memory-object", CL_INVALID_MEM_OBJECT, "a command without a memory object");
  }
  return use(from_handle<Memory>(handle));
}

Memory& Submission::use_buffer(cl_mem handle, Details side) {
  Memory& buffer = use_any(handle, side);
  if (buffer.type != CL_MEM_OBJECT_BUFFER) {
    skip_work_if_tolerated(Rule::mem_not_buffer, side, "{} is not a buffer", argument_name(buffer));
  } else if (buffer.parent) {
    details |= Detail::sub_buffer;
  }
  return buffer;
}

Memory& Submission::use_image(cl_mem handle, Details side) {
  Memory& image = use_any(handle, side);
  if (!image.image) {
    apply_rule(Rule::mem_not_image, with(side), "{} is not an image", argument_name(image));
    cannot_model("buffer-as-image", CL_INVALID_MEM_OBJECT,
                 "what the driver makes of a buffer as an image");
  }
  if (memories_.size() == 1) details |= persona::image_type_details(image.type);
  if (device.number(CL_DEVICE_IMAGE_SUPPORT) == 0) {
    apply_rule(Rule::image_unsupported, *this,
               "CL_DEVICE_IMAGE_SUPPORT of the queue's device is false");
  }
  return image;
}

void Submission::allocate_memory() {
  for (Memory* memory : memories_) memory->prepare_for(device, deferred);
}

bool Submission::can_run_immediately() const {
  return may_run_immediately_ && recording_ == nullptr && event_ == nullptr && wait_list_.empty() &&
         queue.is_idle() && !device.strict && !skips_work_ && !deferred &&
         queue.lasting_failure() == CL_SUCCESS &&
         queue.context->shared_memory_mark.code() == CL_SUCCESS &&
         std::ranges::all_of(
             memories_, [](Memory* memory) { return memory->stale_mark()->code() == CL_SUCCESS; });
}

Command Submission::make_command(cl_command_type type, std::function<void()> work) {
  Command command{type, Call::current().function()};
  if (deferred) {
    command.work = [rejection = std::exchange(deferred, nullptr)->rejection] {
      throw Rejection(rejection);
    };
  } else if (!skips_work_) {
    command.work = std::move(work);
  }
  command.launch = launch_;
  command.calls_application = calls_application_;
  command.objects.assign(memories_.begin(), memories_.end());
  for (const void* pointer : pointers_) {
    if (auto allocation = find_shared_allocation(*queue.context, pointer)) {
      command.allocations.push_back(std::move(allocation));
    }
  }
  command.may_use_shared_memory = may_use_shared_memory_ || !command.allocations.empty();
  return command;
}

Ref<Event> Submission::enqueue_event(Command command) {
  Ref<Event> event = create<Event>(queue, std::move(command));
  if (event_ != nullptr) {
    event->handle();  // this can fail, and must do so before the work runs
    if (const std::uint64_t type = device.measure(Measure::command_type, details))
      event->reported_type = static_cast<cl_command_type>(type);
  }
  queue.enqueue(*event, wait_list_);
  return event;
}

Ref<Event> Submission::submit_for_event(cl_command_type type) {
  end_checks();
  Ref<Event> event = enqueue_event(make_command(type, {}));
  if (event_ != nullptr) *event_ = event->retained_handle();
  return event;
}

cl_int Submission::enqueue(cl_command_type type, bool blocking, std::function<void()> work) {
  if (recording_ != nullptr) {
    recording_->push_back(make_command(type, std::move(work)));
    return CL_SUCCESS;
  }
  const Ref<Event> event = enqueue_event(make_command(type, std::move(work)));
  if (blocking) {
    event->wait();
    // The error lasts until clFinish, because pyopencl retries.
    if (const cl_int code = queue.lasting_failure(); code != CL_SUCCESS) return code;
    if (event->status() == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
      apply_rule(Rule::blocking_after_failed_event, *this,
                 "an event in event_wait_list has failed");
    } else if (event->status() != CL_COMPLETE) {
      return event->status();
    }
  }
  if (event_ != nullptr) *event_ = event->retained_handle();
  return CL_SUCCESS;
}

}  // namespace clpersona::mockicd
