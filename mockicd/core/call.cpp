#include "mockicd/core/call.hpp"

#include <condition_variable>
#include <mutex>

#include "mockicd/core/context.hpp"
#include "mockicd/observe/journal.hpp"
#include "mockicd/observe/observer.hpp"
#include "persona/spec/symbols.hpp"
#include "support/os/processes.hpp"

namespace clpersona::mockicd {
namespace {

// Neither is ever destroyed: applications call us from their static destructors.
constinit std::mutex runtime_lock;
constinit std::condition_variable_any* progress = nullptr;

__attribute__((constructor)) void guard_forks() {
  os::around_fork([] { runtime_lock.lock(); }, [] { runtime_lock.unlock(); },
                  [] {
                    // The threads that waited on it are not in this process.
                    progress = nullptr;
                    disown_journal();
                    watch_new_process();
                    runtime_lock.unlock();
                  });
}

// Later than the application's exit handlers and static destructors, which may release objects.
__attribute__((destructor)) void close_at_exit() { CL_CALL()(close_journal); }

}  // namespace

cl_int Call::run(const ApiCall& api_call, Body body, void* state) noexcept {
  const std::lock_guard lock(runtime_lock);
  Call call(api_call);
  holder = &call;
  cl_int code = CL_OUT_OF_HOST_MEMORY;
  try {
    try {
      code = may_be_watched ? run_watched(call, api_call, body, state) : body(state);
      if (call.delayed && code == CL_SUCCESS) {
        report_finding(FindingKind::unmodelled, api_call.function,
                       call.delayed->rejection.message + "; no later call can carry that error");
      }
    } catch (...) {
      const Rejection rejection = current_rejection();
      code = rejection.code;
      call.report(rejection, api_call.function, static_cast<Context*>(call.context_.get()));
    }
    call.context_ = nullptr;
    while (!call.deferred_.empty()) call.run_deferred();
  } catch (...) {
    // No memory for the report. The code is all that we can give.
  }
  return code;
}

void Call::note_context(Object& object) { context_ = object.owning_context(); }

void Call::report(const Rejection& rejection, const char* function, Context* context) {
  const std::string message =
      format("{} [{}]", rejection.message, persona::error_name(rejection.code));
  report_finding(rejection.kind, function, message);
  if (context == nullptr || context->notify == nullptr) return;
  defer([notify = context->notify, data = context->notify_data,
         text = format("{}: {}", function, message)] { notify(text.c_str(), nullptr, 0, data); });
}

void Call::run_deferred() {
  const auto callbacks = std::exchange(deferred_, {});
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
      runtime_lock.lock();
      holder = call;
    }
  };
  runtime_lock.unlock();
  const Relock relock{this};
  work();
}

void Call::wait_until(const std::function<bool()>& condition) {
  while (!condition()) {
    // A callback may be what sets the awaited user event.
    if (!deferred_.empty()) {
      run_deferred();
      continue;
    }
    if (progress == nullptr) progress = new std::condition_variable_any;
    progress->wait(runtime_lock);
    holder = this;
  }
}

void Call::wake_waiters() {
  if (progress != nullptr) progress->notify_all();
}

}  // namespace clpersona::mockicd
