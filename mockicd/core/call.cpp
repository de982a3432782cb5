#include "mockicd/core/call.hpp"

#include "mockicd/core/context.hpp"
#include "mockicd/core/hooks.hpp"
#include "persona/spec/symbols.hpp"

namespace clpersona::mockicd {

cl_int Call::run(const ApiCall& api_call, const Body& body) noexcept {
  Runtime& runtime = Runtime::get();
  const std::lock_guard lock(runtime.lock);
  Call call(api_call);
  runtime.current_call = &call;
  cl_int code = CL_OUT_OF_HOST_MEMORY;
  try {
    try {
      DeferredErrorSlot deferred;
      code = runtime.may_be_observed ? run_observed(call, body, deferred) : body(deferred);
      if (deferred && code == CL_SUCCESS) report_unplaced_error(*deferred);
    } catch (...) {
      const Rejection rejection = current_rejection();
      code = rejection.code;
      call.report(rejection, call.function(), static_cast<Context*>(call.context_.get()));
    }
    call.context_ = nullptr;
    while (!call.callbacks_.empty()) call.run_callbacks();
  } catch (...) {
    // There is no memory left for the report, so only the code can be returned.
  }
  return code;
}

void Call::note_context_of(Object& object) { context_ = object.owning_context(); }

void Call::report(const Rejection& rejection, const char* function, Context* context) {
  const std::string message =
      format("{} [{}]", rejection.message, persona::error_name(rejection.code));
  report_finding(rejection.kind, function, message);
  if (context == nullptr || context->notify == nullptr) return;
  schedule_callback(
      [notify = context->notify, data = context->notify_data,
       text = format("{}: {}", function, message)] { notify(text.c_str(), nullptr, 0, data); });
}

void Call::run_callbacks() {
  const auto callbacks = std::exchange(callbacks_, {});
  bool one_threw = false;
  unlocked([&] {
    for (const auto& callback : callbacks) {
      try {
        callback();
      } catch (...) {
        one_threw = true;
      }
    }
  });
  if (!one_threw) return;
  report_finding(FindingKind::unmodelled, function(),
                 "a callback threw an exception, which may end the process on a real driver");
}

void Call::unlocked(const std::function<void()>& work) {
  struct Relock {
    Call* call;
    ~Relock() {
      Runtime::get().lock.lock();
      Runtime::get().current_call = call;
    }
  };
  Runtime::get().lock.unlock();
  const Relock relock{this};
  work();
}

void Call::wait_until(const std::function<bool()>& condition) {
  while (!condition()) {
    // A callback may be what sets the user event that is waited for.
    if (!callbacks_.empty()) {
      run_callbacks();
      continue;
    }
    Runtime::get().wait();
    Runtime::get().current_call = this;
  }
}

std::string argument_name(const void* handle, Kind kind) {
  const ApiCall& call = Call::current().api_call();
  for (std::size_t index = 0; index < call.function.parameters.size(); ++index) {
    const ApiParameter& parameter = call.function.parameters[index];
    if (parameter.meaning == handle_meaning(kind) &&
        call.arguments[index] == reinterpret_cast<std::uintptr_t>(handle)) {
      return parameter.name;
    }
  }
  return format("a {} in the arguments", kind_info(kind).type_name);
}

void report_unplaced_error(const DeferredError& error) {
  report_finding(FindingKind::unmodelled, Call::current().function(),
                 error.rejection.message +
                     "; the driver returns that error later, and this call creates no command or "
                     "memory object that could carry it");
}

}  // namespace clpersona::mockicd
