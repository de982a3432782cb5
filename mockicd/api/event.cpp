#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/submission.hpp"
#include "mockicd/core/hooks.hpp"

namespace clpersona::mockicd {
namespace {

const Device& device_of(const Event& event) {
  return event.queue ? *event.queue->device : event.context->device();
}

std::string polled_status_bytes(Event& event) {
  event.poll();
  if (event.has_ended()) {
    event.note_observed();
    note_host_has_waited();
  }
  return bytes_of(event.status());
}

constexpr ObjectQuery<Event> event_queries[] = {
    {CL_EVENT_COMMAND_QUEUE, 100, [](Event& it) { return handle_bytes(it.queue.get()); }},
    {CL_EVENT_COMMAND_TYPE, 100, [](Event& it) { return bytes_of(it.reported_type); }},
    {CL_EVENT_REFERENCE_COUNT, 100, [](Event& it) { return bytes_of(it.references()); }},
    {CL_EVENT_COMMAND_EXECUTION_STATUS, 100, polled_status_bytes},
    {CL_EVENT_CONTEXT, 110, [](Event& it) { return handle_bytes(it.context.get()); }},
};

constexpr ObjectQuery<Event> profiling_queries[] = {
    {CL_PROFILING_COMMAND_QUEUED, 100, [](Event& it) { return bytes_of(it.times[0]); }},
    {CL_PROFILING_COMMAND_SUBMIT, 100, [](Event& it) { return bytes_of(it.times[1]); }},
    {CL_PROFILING_COMMAND_START, 100, [](Event& it) { return bytes_of(it.times[2]); }},
    {CL_PROFILING_COMMAND_END, 100, [](Event& it) { return bytes_of(it.times[3]); }},
    {CL_PROFILING_COMMAND_COMPLETE, 200, [](Event& it) { return bytes_of(it.times[3]); }},
};

std::vector<Ref<Event>> events_of(cl_uint count, const cl_event* handles) {
  if (count == 0 || handles == nullptr)
    reject("no-events", CL_INVALID_VALUE, "event_list is NULL or num_events is 0");
  std::vector<Ref<Event>> events;
  for (cl_event handle : std::span(handles, count))
    events.emplace_back(&from_handle<Event>(handle, "an event in event_list"));
  return events;
}

}  // namespace

CL_ENTRY cl_int CL_API_CALL clWaitForEvents(cl_uint num_events, const cl_event* event_list) {
  return CL_CALL(num_events, event_list)([&] {
    const std::vector<Ref<Event>> events = events_of(num_events, event_list);
    const Device& device = device_of(*events.front());
    for (const Ref<Event>& event : events) {
      if (event->context == events.front()->context) continue;
      apply_rule(Rule::wait_mixed_contexts, device,
                 "the events in event_list belong to different contexts");
    }
    for (const Ref<Event>& event : events) event->wait();
    for (const Ref<Event>& event : events) {
      if (event->status() == CL_COMPLETE) continue;
      // The failure of a command was reported when it happened.
      if (event->queue) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
      apply_rule(Rule::wait_on_failed_event, device, "a user event in event_list was set to {}",
                 persona::error_name(event->status()));
    }
    return CL_SUCCESS;
  });
}

CL_ENTRY cl_int CL_API_CALL clGetEventInfo(cl_event event, cl_event_info param_name,
                                           size_t param_value_size, void* param_value,
                                           size_t* param_value_size_ret) {
  return CL_CALL(event, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    const Ref<Event> asked = &from_handle<Event>(event);
    answer_query(event_queries, *asked, device_of(*asked), param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

CL_ENTRY cl_int CL_API_CALL clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                                                    size_t param_value_size, void* param_value,
                                                    size_t* param_value_size_ret) {
  return CL_CALL(event, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    auto& asked = from_handle<Event>(event);
    const Device& device = device_of(asked);
    if (!asked.queue) {
      apply_rule(Rule::profiling_user_event, device,
                 "event is a user event, which has no profiling data");
    } else if ((asked.queue->flags & CL_QUEUE_PROFILING_ENABLE) == 0) {
      apply_rule(Rule::profiling_not_enabled, device,
                 "the command-queue was created without CL_QUEUE_PROFILING_ENABLE");
    } else if (asked.status() != CL_COMPLETE) {
      apply_rule(Rule::profiling_incomplete, device, "the event's status is not CL_COMPLETE");
    }
    answer_query(profiling_queries, asked, device, param_name,
                 {param_value_size, param_value, param_value_size_ret});
  });
}

CL_ENTRY cl_int CL_API_CALL clRetainEvent(cl_event event) {
  return CL_CALL(event)([&] { from_handle<Event>(event).retain(); });
}

CL_ENTRY cl_int CL_API_CALL clReleaseEvent(cl_event event) {
  return CL_CALL(event)([&] { from_handle<Event>(event).release(); });
}

CL_ENTRY cl_event CL_API_CALL clCreateUserEvent(cl_context context, cl_int* errcode_ret) {
  return CL_CALL(context)(errcode_ret, [&] {
    auto& owner = from_handle<Context>(context);
    require_version(owner.device(), 110);
    return create<Event>(owner)->retained_handle();
  });
}

CL_ENTRY cl_int CL_API_CALL clSetUserEventStatus(cl_event event, cl_int execution_status) {
  return CL_CALL(event, execution_status)([&] {
    const Ref<Event> user = &from_handle<Event>(event);
    const Device& device = device_of(*user);
    if (user->queue) {
      apply_rule(Rule::user_event_status_of_command, device, "event is not a user event");
    } else if (execution_status > CL_COMPLETE) {
      apply_rule(Rule::user_event_bad_status,
                 RuleContext(device).with(details_if(user->has_ended(), Detail::ended)),
                 "execution_status ({}) is neither CL_COMPLETE nor negative", execution_status);
    } else if (user->has_ended()) {
      apply_rule(Rule::user_event_set_twice, device, "the status of event has already been set");
    } else {
      user->set_user_status(execution_status);
    }
  });
}

CL_ENTRY cl_int CL_API_CALL clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                                               Event::Callback pfn_notify, void* user_data) {
  return CL_CALL(event, command_exec_callback_type, pfn_notify, user_data)([&] {
    auto& watched = from_handle<Event>(event);
    const Device& device = device_of(watched);
    require_version(device, 110);
    if (command_exec_callback_type < CL_COMPLETE || command_exec_callback_type > CL_SUBMITTED) {
      apply_rule(
          Rule::event_callback_bad_status,
          RuleContext(device).with(details_if(command_exec_callback_type < 0, Detail::smaller)),
          "command_exec_callback_type ({}) is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE",
          command_exec_callback_type);
    }
    if (pfn_notify == nullptr)
      return apply_rule(Rule::event_callback_null, device, "pfn_notify is NULL");
    watched.add_callback(command_exec_callback_type, pfn_notify, user_data);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueMarkerWithWaitList(cl_command_queue command_queue,
                                                        cl_uint num_events_in_wait_list,
                                                        const cl_event* event_wait_list,
                                                        cl_event* event) {
  return CL_CALL(command_queue, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    require_version(command, 120);
    return command.submit(CL_COMMAND_MARKER);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueBarrierWithWaitList(cl_command_queue command_queue,
                                                         cl_uint num_events_in_wait_list,
                                                         const cl_event* event_wait_list,
                                                         cl_event* event) {
  return CL_CALL(command_queue, num_events_in_wait_list, event_wait_list,
                 event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, num_events_in_wait_list, event_wait_list, event);
    require_version(command, 120);
    return command.submit(CL_COMMAND_BARRIER);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueMarker(cl_command_queue command_queue, cl_event* event) {
  return CL_CALL(command_queue, event)([&](DeferredErrorSlot& deferred) {
    Submission command(deferred, command_queue, 0, nullptr, event);
    if (event == nullptr) apply_rule(Rule::marker_null_event, command, "event is NULL");
    return command.submit(CL_COMMAND_MARKER);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueBarrier(cl_command_queue command_queue) {
  return CL_CALL(command_queue)([&](DeferredErrorSlot& deferred) {
    return Submission(deferred, command_queue, 0, nullptr, nullptr).submit(CL_COMMAND_BARRIER);
  });
}

CL_ENTRY cl_int CL_API_CALL clEnqueueWaitForEvents(cl_command_queue command_queue,
                                                   cl_uint num_events, const cl_event* event_list) {
  return CL_CALL(command_queue, num_events, event_list)([&](DeferredErrorSlot& deferred) {
    const auto& queue = from_handle<Queue>(command_queue);
    events_of(num_events, event_list);
    apply_rule(Rule::enqueue_wait_plain, {*queue.device, &deferred},
               "this function is deprecated since OpenCL 1.2");
    return Submission(deferred, command_queue, num_events, event_list, nullptr)
        .submit(CL_COMMAND_BARRIER);
  });
}

}  // namespace clpersona::mockicd
