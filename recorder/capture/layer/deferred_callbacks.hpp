#pragma once

// Some drivers call an event's callback from within clSetEventCallback if the event is complete.
// When it is complete only because the layer waited, the application does not expect that, and may
// hold a lock that the callback needs. Such a callback runs on a thread of the layer instead.

#include <functional>
#include <span>

#include "persona/spec/opencl.hpp"

namespace clpersona::recorder::layer {

/// The layer has waited for this launch, and the application has not.
void note_early_completion(cl_command_queue queue, cl_event launch);

/// The application has waited for the queue or the events. These also give deferred callbacks a
/// moment to finish, as they would have by now.
void note_wait_for_queue(cl_command_queue queue);
void note_wait_for_events(std::span<const cl_event> events);

/// Whether an event may be complete that the application takes to be pending.
bool may_be_complete_early();

/// Runs `callback` after those deferred before it. Throws if no thread can be started.
void defer_callback(std::function<void()> callback);

}  // namespace clpersona::recorder::layer
