#pragma once

// When the layer does not wait for a launch, the application gets a stand-in for the launch's
// event: a marker that completes once the launch's memory has been read. So nothing that depends
// on the launch can change that memory too early, in any queue or on the host.

#include "persona/spec/opencl.hpp"

namespace clpersona::recorder::layer {

/// Takes over one reference to `launch`, and returns the event for the application. That is
/// `launch` itself if the driver refuses the marker.
cl_event stand_in_for(cl_event launch, cl_command_queue queue, cl_event last_read);

/// The event that answers for this one's command type and times.
cl_event represented_by(cl_event event);

/// These count the application's references. They do nothing for any other event.
void retain_stand_in(cl_event event);
void release_stand_in(cl_event event);

}  // namespace clpersona::recorder::layer
