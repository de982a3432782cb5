#include "recorder/capture/layer/stand_ins.hpp"

#include <unordered_map>

#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "recorder/capture/layer/locks.hpp"

namespace clpersona::recorder::layer {
namespace {

struct StandIn {
  cl_event launch;
  std::size_t references = 1;
};

/// By marker. An entry holds a reference to both events, so that neither handle is reused.
auto& stand_ins() {
  static auto& instance = *new std::unordered_map<cl_event, StandIn>;
  return instance;
}

cl_int retain_event(cl_event event) {
  const cl_int code = next_dispatch(event).clRetainEvent(event);
  if (code == CL_SUCCESS) retain_stand_in(event);
  return code;
}

cl_int release_event(cl_event event) {
  const auto& cl = next_dispatch(event);
  // First, because the driver may give the handle to another thread as soon as it is free.
  release_stand_in(event);
  return cl.clReleaseEvent(event);
}

cl_int profiling_info(cl_event event, cl_profiling_info id, size_t size, void* value,
                      size_t* size_ret) {
  return next_dispatch(event).clGetEventProfilingInfo(represented_by(event), id, size, value,
                                                      size_ret);
}

}  // namespace

cl_event stand_in_for(cl_event launch, cl_command_queue queue, cl_event last_read) {
  const auto& cl = next_dispatch(queue);
  cl_event marker = nullptr;
  if (cl.clEnqueueMarkerWithWaitList(queue, 1, &last_read, &marker) != CL_SUCCESS) return launch;
  cl.clRetainEvent(marker);
  const Lock lock(Guarded::tables);
  stand_ins()[marker] = {launch};
  return marker;
}

cl_event represented_by(cl_event event) {
  contain_errors([&] {
    const Lock lock(Guarded::tables);
    if (const auto found = stand_ins().find(event); found != stand_ins().end())
      event = found->second.launch;
  });
  return event;
}

void retain_stand_in(cl_event event) {
  contain_errors([&] {
    const Lock lock(Guarded::tables);
    if (const auto found = stand_ins().find(event); found != stand_ins().end())
      ++found->second.references;
  });
}

void release_stand_in(cl_event event) {
  cl_event launch = nullptr;
  contain_errors([&] {
    const Lock lock(Guarded::tables);
    const auto found = stand_ins().find(event);
    if (found == stand_ins().end() || --found->second.references != 0) return;
    launch = found->second.launch;
    stand_ins().erase(found);
  });
  if (launch == nullptr) return;
  const auto& cl = next_dispatch(event);
  cl.clReleaseEvent(launch);
  cl.clReleaseEvent(event);
}

std::vector<Hook> stand_in_hooks() {
  return {
      HOOK(clRetainEvent, retain_event, 100),
      HOOK(clReleaseEvent, release_event, 100),
      HOOK(clGetEventProfilingInfo, profiling_info, 100),
  };
}

}  // namespace clpersona::recorder::layer
