#pragma once

// Knows when the application's callbacks and native kernels run. One of them may occupy the only
// thread with which the driver makes progress, or wait for a lock that the application holds
// across a call to us.

namespace clpersona::recorder::layer {

/// The scope in which this thread runs a callback of the application.
class RunningCallback {
 public:
  RunningCallback();
  RunningCallback(const RunningCallback&) = delete;
  RunningCallback& operator=(const RunningCallback&) = delete;
  ~RunningCallback();
};

bool is_inside_callback();
bool is_any_callback_running();

}  // namespace clpersona::recorder::layer
