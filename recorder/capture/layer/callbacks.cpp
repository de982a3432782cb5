#include "recorder/capture/layer/callbacks.hpp"

#include <atomic>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/deferred_callbacks.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "recorder/capture/layer/pending_launches.hpp"
#include "recorder/capture/layer/stand_ins.hpp"

namespace clpersona::recorder::layer {
namespace {

constinit std::atomic<int> running_callbacks = 0;
/// Older versions of LeakSanitizer can crash on thread-local data that is less aligned.
alignas(64) constinit thread_local int own_running_callbacks = 0;

/// The application's function and its user_data, which follows `Arguments`.
template <class... Arguments>
struct Callback {
  using Function = void(CL_CALLBACK*)(Arguments..., void*);

  static void CL_CALLBACK run(Arguments... arguments, void* self) {
    const RunningCallback running;
    const auto& callback = *static_cast<const Callback*>(self);
    callback.function(arguments..., callback.data);
  }

  static void CL_CALLBACK run_once(Arguments... arguments, void* self) {
    const std::unique_ptr<Callback> owned(static_cast<Callback*>(self));
    run(arguments..., self);
  }

  /// Calls `submit` with `runner` in place of the function. `submit` returns an error code.
  template <class Submit>
  static cl_int wrap(Function runner, Function function, void* data, const Submit& submit) {
    auto* const callback =
        function != nullptr ? new (std::nothrow) Callback{function, data} : nullptr;
    if (callback == nullptr) return submit(function, data);
    const cl_int code = submit(runner, callback);
    if (code != CL_SUCCESS) delete callback;
    return code;
  }

  Function function;
  void* data;
};

using EventCallback = Callback<cl_event, cl_int>;
using ErrorCallback = Callback<const char*, const void*, std::size_t>;
using FreeCallback = Callback<cl_command_queue, cl_uint, void**>;

/// A callback that this thread is setting, and must not run.
struct HeldBack {
  const void* callback = nullptr;
  std::optional<cl_int> status;  ///< with which the driver called it meanwhile
};
constinit thread_local HeldBack held_back;

void run_event_callback(cl_event event, cl_int status, void* self) {
  // NVIDIA's driver may call back for a later command first.
  finish_completed_launches();
  EventCallback::run_once(event, status, self);
  release_stand_in(event);
}

void CL_CALLBACK on_event(cl_event event, cl_int status, void* self) {
  if (held_back.callback != self) return run_event_callback(event, status, self);
  held_back.status = status;
}

void defer_event_callback(cl_event event, cl_int status, void* self) {
  const auto run = [=] {
    run_event_callback(event, status, self);
    next_dispatch(event).clReleaseEvent(event);
  };
  next_dispatch(event).clRetainEvent(event);
  bool is_deferred = false;
  contain_errors([&] {
    defer_callback(run);
    is_deferred = true;
  });
  if (!is_deferred) run();
}

cl_int set_event_callback(cl_event event, cl_int type, EventCallback::Function function,
                          void* data) {
  return EventCallback::wrap(on_event, function, data, [&](auto runner, void* self) {
    // The callback may query the event after the application has released it.
    retain_stand_in(event);
    const HeldBack outer = std::exchange(held_back, {may_be_complete_early() ? self : nullptr});
    const cl_int code = next_dispatch(event).clSetEventCallback(event, type, runner, self);
    const std::optional<cl_int> status = std::exchange(held_back, outer).status;
    if (status) defer_event_callback(event, *status, self);
    if (code != CL_SUCCESS) release_stand_in(event);
    return code;
  });
}

/// `setter` is the dispatch table's member.
template <auto setter, class Handle>
cl_int set_destructor_callback(Handle object, void(CL_CALLBACK* function)(Handle, void*),
                               void* data) {
  return Callback<Handle>::wrap(Callback<Handle>::run_once, function, data, [&](auto... callback) {
    return (next_dispatch(object).*setter)(object, callback...);
  });
}

/// An error callback may run at any time until its context is gone, so its record stays.
template <class Create>
cl_context create_with_callback(ErrorCallback::Function function, void* data,
                                const Create& create) {
  cl_context context = nullptr;
  ErrorCallback::wrap(ErrorCallback::run, function, data, [&](auto... callback) {
    context = create(callback...);
    return context != nullptr ? CL_SUCCESS : CL_INVALID_CONTEXT;
  });
  return context;
}

cl_context create_context(const cl_context_properties* properties, cl_uint count,
                          const cl_device_id* devices, ErrorCallback::Function function, void* data,
                          cl_int* code) {
  const auto& cl = next_dispatch(count != 0 && devices != nullptr ? devices[0] : nullptr);
  return create_with_callback(function, data, [&](auto... callback) {
    return cl.clCreateContext(properties, count, devices, callback..., code);
  });
}

cl_context create_context_from_type(const cl_context_properties* properties, cl_device_type type,
                                    ErrorCallback::Function function, void* data, cl_int* code) {
  return create_with_callback(function, data, [&](auto... callback) {
    return next_dispatch(nullptr).clCreateContextFromType(properties, type, callback..., code);
  });
}

cl_int enqueue_svm_free(cl_command_queue queue, cl_uint count, void** pointers,
                        FreeCallback::Function function, void* data, cl_uint wait_count,
                        const cl_event* wait_list, cl_event* event) {
  return FreeCallback::wrap(FreeCallback::run_once, function, data, [&](auto... callback) {
    return next_dispatch(queue).clEnqueueSVMFree(queue, count, pointers, callback..., wait_count,
                                                 wait_list, event);
  });
}

/// Precedes the application's arguments in the block that the driver copies. Its size keeps them
/// as aligned as the block is.
struct NativeKernel {
  void(CL_CALLBACK* function)(void*);
  bool has_arguments;
};
constexpr std::size_t native_header_bytes = 128;

void CL_CALLBACK run_native_kernel(void* block) {
  NativeKernel kernel{};
  std::memcpy(&kernel, block, sizeof kernel);
  const RunningCallback running;
  kernel.function(kernel.has_arguments ? static_cast<char*>(block) + native_header_bytes : nullptr);
}

cl_int enqueue_native_kernel(cl_command_queue queue, void(CL_CALLBACK* function)(void*),
                             void* arguments, size_t size, cl_uint count, const cl_mem* objects,
                             const void** places, cl_uint wait_count, const cl_event* wait_list,
                             cl_event* event) {
  std::vector<char> block;
  std::vector<const void*> moved_places;
  const bool is_valid = function != nullptr && (arguments == nullptr) == (size == 0) &&
                        (places == nullptr) == (count == 0) && (count == 0 || size != 0);
  contain_errors([&] {
    if (!is_valid) return;
    const NativeKernel kernel{function, arguments != nullptr};
    block.resize(native_header_bytes + size);
    std::memcpy(block.data(), &kernel, sizeof kernel);
    char* const moved = block.data() + native_header_bytes;
    if (size != 0) std::memcpy(moved, arguments, size);
    for (const void* place : std::span(places, count))
      moved_places.push_back(moved +
                             (static_cast<const char*>(place) - static_cast<char*>(arguments)));
    function = run_native_kernel;
    arguments = block.data();
    size = block.size();
    if (count != 0) places = moved_places.data();
  });
  return next_dispatch(queue).clEnqueueNativeKernel(queue, function, arguments, size, count,
                                                    objects, places, wait_count, wait_list, event);
}

}  // namespace

RunningCallback::RunningCallback() {
  ++running_callbacks;
  ++own_running_callbacks;
}

RunningCallback::~RunningCallback() {
  --own_running_callbacks;
  --running_callbacks;
}

bool is_inside_callback() { return own_running_callbacks != 0; }

bool is_any_callback_running() { return running_callbacks != 0; }

std::vector<Hook> callback_hooks() {
  using Table = cl_icd_dispatch;
  return {
      HOOK(clSetEventCallback, set_event_callback, 110),
      HOOK(clSetMemObjectDestructorCallback,
           set_destructor_callback<&Table::clSetMemObjectDestructorCallback>, 110),
      HOOK(clSetProgramReleaseCallback,
           set_destructor_callback<&Table::clSetProgramReleaseCallback>, 220),
      HOOK(clSetContextDestructorCallback,
           set_destructor_callback<&Table::clSetContextDestructorCallback>, 300),
      HOOK(clCreateContext, create_context, 100),
      HOOK(clCreateContextFromType, create_context_from_type, only_as_layer),
      HOOK(clEnqueueSVMFree, enqueue_svm_free, 200),
      HOOK(clEnqueueNativeKernel, enqueue_native_kernel, 100),
  };
}

}  // namespace clpersona::recorder::layer
