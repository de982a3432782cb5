#pragma once

#include <functional>

#include "recorder/capture/layer/launches.hpp"

namespace clpersona::recorder::layer {

/// Takes num_events_in_wait_list, event_wait_list and event.
using EnqueueLaunch = std::function<cl_int(cl_uint, const cl_event*, cl_event*)>;

/// Reads a launch's memory before and after it, and records what changed.
cl_int launch_between_snapshots(const LaunchCall& call, cl_event* event,
                                const EnqueueLaunch& enqueue);

/// Records the launches that are complete. Call this before the application can learn of that,
/// because it may then end at once.
void finish_completed_launches();

}  // namespace clpersona::recorder::layer
