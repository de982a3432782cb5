// Events. No probe leaves a command waiting for a user event that is never set.

#include "recorder/probes/objects.hpp"

namespace clpersona::recorder {
namespace {

cl_int read_after(ProbeContext& b, cl_uint count, const cl_event* list,
                  cl_bool blocking = CL_FALSE) {
  return b.cl.clEnqueueReadBuffer(b.queue(), b.buffer(), blocking, 0, 64, b.host(), count, list,
                                  b.event());
}

cl_event user_event_at(ProbeContext& b, cl_int status, cl_context owner = nullptr) {
  cl_event event = b.user_event(owner);
  b.prepare([&] { return b.cl.clSetUserEventStatus(event, status); });
  return event;
}

cl_event enqueued_write(ProbeContext& b, cl_command_queue queue, cl_event gate = nullptr) {
  cl_mem buffer = b.buffer();
  return b.prepared([&] {
    cl_event event = nullptr;
    b.code =
        b.cl.clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 64, b.host(), gate != nullptr ? 1 : 0,
                                  gate != nullptr ? &gate : nullptr, &event);
    return event;
  });
}

cl_event completed_write(ProbeContext& b) {
  cl_event event = enqueued_write(b, b.queue());
  b.prepare([&] { return b.cl.clFinish(b.queue()); });
  return event;
}

cl_int ask_start_time(ProbeContext& b, cl_event event) {
  cl_ulong time = 0;
  return b.cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof time, &time,
                                      nullptr);
}

cl_int profile_waiting_command(ProbeContext& b) {
  cl_event gate = b.user_event();
  cl_command_queue queue = b.new_queue(CL_QUEUE_PROFILING_ENABLE);
  const cl_int code = ask_start_time(b, enqueued_write(b, queue, gate));
  b.prepare([&] { return b.cl.clSetUserEventStatus(gate, CL_COMPLETE); });
  b.prepare([&] { return b.cl.clFinish(queue); });
  return code;
}

/// Only the call's own code counts: whatever it returns, the command has failed.
Outcome read_after_failure(ProbeContext& b) {
  cl_event failed = user_event_at(b, CL_OUT_OF_RESOURCES);
  b.spoil();
  return Outcome::of(read_after(b, 1, &failed, CL_TRUE));
}

void CL_CALLBACK ignore_event(cl_event /*event*/, cl_int /*status*/, void* /*user_data*/) {}

}  // namespace

std::vector<Probe> event_probes() {
  return {
      {Rule::wait_list_null, [](ProbeContext& b) { return read_after(b, 1, nullptr); }},
      {Rule::wait_list_empty,
       [](ProbeContext& b) {
         cl_event done = completed_write(b);
         return read_after(b, 0, &done);
       }},
      {Rule::wait_list_null_event,
       [](ProbeContext& b) {
         cl_event none = nullptr;
         return read_after(b, 1, &none);
       }},
      {Rule::wait_list_other_context,
       [](ProbeContext& b) {
         cl_event foreign = user_event_at(b, CL_COMPLETE, b.new_context());
         return read_after(b, 1, &foreign);
       }},
      {Rule::wait_mixed_contexts,
       [](ProbeContext& b) {
         const cl_event both[] = {user_event_at(b, CL_COMPLETE),
                                  user_event_at(b, CL_COMPLETE, b.new_context())};
         return b.cl.clWaitForEvents(2, both);
       }},
      {Rule::wait_on_failed_event,
       [](ProbeContext& b) {
         cl_event failed = user_event_at(b, CL_OUT_OF_RESOURCES);
         return b.cl.clWaitForEvents(1, &failed);
       }},
      {Rule::blocking_after_failed_event, read_after_failure},
      {Rule::marker_null_event,
       [](ProbeContext& b) { return b.cl.clEnqueueMarker(b.queue(), nullptr); }},
      {Rule::enqueue_wait_plain,
       [](ProbeContext& b) {
         cl_event done = completed_write(b);
         return b.cl.clEnqueueWaitForEvents(b.queue(), 1, &done);
       }},
      {Rule::user_event_bad_status,
       [](ProbeContext& b) {
         b.spoil();
         return b.cl.clSetUserEventStatus(b.user_event(), CL_RUNNING);
       }},
      {Rule::user_event_set_twice,
       [](ProbeContext& b) {
         return b.cl.clSetUserEventStatus(user_event_at(b, CL_COMPLETE), CL_COMPLETE);
       }},
      {Rule::user_event_status_of_command,
       [](ProbeContext& b) {
         require(b.version() >= 110);
         return b.cl.clSetUserEventStatus(completed_write(b), CL_COMPLETE);
       }},
      {Rule::event_callback_null,
       [](ProbeContext& b) {
         require(b.version() >= 110);
         return b.cl.clSetEventCallback(completed_write(b), CL_COMPLETE, nullptr, nullptr);
       }},
      {Rule::event_callback_bad_status,
       [](ProbeContext& b) {
         require(b.version() >= 110);
         return b.cl.clSetEventCallback(completed_write(b), CL_QUEUED, ignore_event, nullptr);
       }},
      {Rule::profiling_not_enabled,
       [](ProbeContext& b) { return ask_start_time(b, completed_write(b)); }},
      {Rule::profiling_incomplete, profile_waiting_command},
      {Rule::profiling_user_event,
       [](ProbeContext& b) { return ask_start_time(b, user_event_at(b, CL_COMPLETE)); }},
  };
}

}  // namespace clpersona::recorder
