#pragma once

// One call into the mock. It holds the runtime's lock, turns exceptions into error codes and
// findings, and runs the application's callbacks once the lock is released.

#include <algorithm>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "mockicd/core/base/api_call.hpp"
#include "mockicd/core/base/rejection.hpp"
#include "mockicd/core/callbacks.hpp"
#include "mockicd/core/check_ranking.hpp"
#include "mockicd/core/object.hpp"
#include "mockicd/core/runtime.hpp"

namespace clpersona::mockicd {

class Call {
 public:
  /// A non-owning reference to what the call does. The function returns an error code, or nothing
  /// for success. It takes the DeferredErrorSlot if it creates a command or a memory object.
  class Body {
   public:
    template <class Function>
    explicit Body(const Function* function) : function_(function), invoke_(invoke<Function>) {}

    cl_int operator()(DeferredErrorSlot& deferred) const { return invoke_(function_, deferred); }

   private:
    template <class Function>
    static cl_int invoke(const void* untyped, DeferredErrorSlot& deferred) {
      const Function& function = *static_cast<const Function*>(untyped);
      if constexpr (std::is_void_v<decltype(invoke_body(function, deferred))>) {
        invoke_body(function, deferred);
        return CL_SUCCESS;
      } else {
        return invoke_body(function, deferred);
      }
    }

    const void* function_;
    cl_int (*invoke_)(const void*, DeferredErrorSlot&);
  };

  /// Passes `deferred` only to a function that takes it.
  template <class Function, class... Arguments>
  static auto invoke_body(const Function& function, DeferredErrorSlot& deferred,
                          Arguments&... arguments) {
    if constexpr (std::is_invocable_v<Function, Arguments&...>) {
      return function(arguments...);
    } else {
      return function(deferred, arguments...);
    }
  }

  /// No exception leaves it, but the unwinding of a cancelled thread does.
  static cl_int run(const ApiCall& api_call, const Body& body);

  /// The call that holds the lock.
  static Call& current() { return *Runtime::get().current_call; }

  const ApiCall& api_call() const { return api_call_; }
  const char* function() const { return api_call_.function.name; }

  /// That of the current call, if there is one.
  static persona::Situation situation(persona::Details details) {
    const Call* call = Runtime::get().current_call;
    if (call == nullptr) return {{}, details};
    return {call->conduct_function_.empty() ? call->function() : call->conduct_function_.c_str(),
            details};
  }

  /// From now on, the facts that are narrowed to that function apply to this call.
  void take_conduct_of(std::string other_function) {
    conduct_function_ = std::move(other_function);
  }

  /// Runs a body. A rejection that its ranking still holds comes before anything else.
  cl_int run_body(const Body& body, DeferredErrorSlot& deferred);

  /// If the call fails, the context of the first object that it noted gets the error callback.
  void note_object(Object& object) {
    if (!context_) note_context_of(object);
  }

  /// That context, or null.
  Context* context() const;

  /// Schedules application code, which runs with no lock held. On the calling thread, it runs
  /// before the call returns or waits. Otherwise the result is the number of its job.
  std::uint64_t schedule_callback(CallbackPlace place, std::function<void()> callback);
  /// Adds a job to the CallbackThread, and returns its number.
  std::uint64_t schedule_job(CallbackThread::JobKind kind, std::function<void()> job);
  /// Runs those that are scheduled for the calling thread.
  void run_callbacks();

  /// Runs slow work with no lock held. It must not touch an object or a Ref.
  static void unlocked(const std::function<void()>& work);
  /// The same for the application's code, which may make calls of its own.
  static void call_application(const std::function<void()>& code);

  /// The application has asked to wait for commands, whether or not it has to. The driver would
  /// also wait for the jobs up to this number.
  void note_blocking(std::uint64_t last_job) {
    is_blocking_ = true;
    awaited_job_ = std::max(awaited_job_, last_job);
  }

  /// Releases the lock until the condition holds. See Runtime::notify_waiters().
  void wait_until(const std::function<bool()>& condition);

  /// Reports a finding, and passes it to the context's error callback.
  void report(Rejection rejection, const char* function, Context* context);

  /// The same for what cannot be modelled in a call that succeeds.
  void report_beside_success(std::string_view cause, const std::string& message,
                             std::string_view subject = {});

  /// Reports a finding of this call that is not its error, and calls no callback.
  void add_finding(FindingKind kind, std::string_view cause, const std::string& message,
                   std::string_view subject = {}) const;

  CheckRanking ranking;

 private:
  explicit Call(const ApiCall& api_call) : api_call_(api_call) {}
  void note_context_of(Object& object);
  cl_int run_locked(const Body& body);
  void notify(const Context* context, const char* function, const std::string& message);
  void finish_callbacks();
  void invoke_callback(const std::function<void()>& callback) const;

  const ApiCall& api_call_;
  std::string conduct_function_;
  Ref<Object> context_;
  std::vector<std::function<void()>> callbacks_;
  std::uint64_t awaited_job_ = 0;
  bool is_blocking_ = false;
  bool has_failed_ = false;
  bool has_scheduled_job_ = false;
};

/// A call whose arguments nobody looks at: our own, a loader's, or one that is not modelled.
template <class Function>
cl_int run_internal_call(const char* name, const Function& function) {
  const ApiFunction api_function{name, {}};
  return Call::run({api_function}, Call::Body(&function));
}

/// The name of the current call's argument that holds this handle, such as "src_buffer". For a
/// handle in a list or a structure it is a phrase, such as "a cl_event in the arguments".
std::string argument_name(const void* handle, Kind kind);

/// Keeps the call's first error that the driver returns later. If `slot` is null, no object or
/// command can carry the error, and it becomes a finding.
void defer_error(DeferredErrorSlot* slot, DeferredError error);

}  // namespace clpersona::mockicd
