#include "mockicd/observe/observer.hpp"

#include <unordered_map>

#include "mockicd/observe/journal.hpp"
#include "mockicd/observe/loader_start.hpp"
#include "persona/spec/functions.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

struct WatchState {
  WatchState() {
    try {
      watch.faults.add(persona::parse_fault_rules(os::environment("CLPERSONA_FAIL")));
    } catch (const Error& error) {
      refusal = format("CLPERSONA_FAIL: {}", error.what());
    }
  }

  bool traces() const { return !trace_path.empty() || watch.listener; }

  Watch watch;
  std::string trace_path = os::environment("CLPERSONA_TRACE");
  /// With rules that we cannot read, every call fails: a run without them would prove nothing.
  std::string refusal;
  bool is_kept_on = false;
  std::uint64_t process = 0;  ///< counted from 1; 0 until the first call
  std::uint64_t threads = 0;
  /// By the address of the name, which is quicker than by its letters.
  std::unordered_map<const char*, const persona::Function*> functions;
};

WatchState& watch_state() {
  static WatchState& only = *new WatchState;
  return only;
}

void write_trace(const ApiCall& api_call, cl_int code, std::string line) {
  WatchState& state = watch_state();
  thread_local std::uint64_t thread = 0;
  if (thread == 0) thread = ++state.threads;
  line += format(R"(,"process":{},"thread":{}}})", state.process, thread);
  if (state.watch.listener) state.watch.listener(api_call.function, code, line);
  append_line_or_give_up(state.trace_path, line);
}

cl_int run_with_arguments(Call& call, const ApiCall& api_call, std::size_t function,
                          const std::function<cl_int()>& body) {
  Watch& watch = watch_state().watch;
  const Arguments arguments(api_call);
  const bool traces = watch_state().traces();
  const std::string inputs = traces ? watch.tracer.inputs(api_call.function, arguments) : "";
  const auto trace = [&](cl_int code, std::string_view message) {
    if (!traces) return;
    write_trace(api_call, code, inputs + watch.tracer.outputs(api_call, arguments, code, message));
  };
  cl_int code = CL_SUCCESS;
  try {
    if (watch.guard) watch.guard(arguments);
    if (!watch.faults.rules().empty()) {
      // The context's callback hears of an injected error as of any other.
      if (Object* first = api_call.arguments.empty()
                              ? nullptr
                              : identify(arguments.all()[0].as<void>()).first) {
        call.concerns(*first);
      }
      watch.faults.apply(call, function, arguments);
    }
    code = body();
  } catch (...) {
    const Rejection rejection = current_rejection();
    trace(rejection.code, rejection.message);
    throw;
  }
  trace(code, {});
  return code;
}

}  // namespace

constinit std::atomic<bool> may_be_watched = true;

Watch& start_watching() {
  may_be_watched = watch_state().is_kept_on = true;
  return watch_state().watch;
}

cl_int run_watched(Call& call, const ApiCall& api_call, Call::Body body, void* state) {
  WatchState& own = watch_state();
  const auto [known, is_new] = own.functions.try_emplace(api_call.function);
  if (is_new) known->second = persona::find_function(api_call.function);
  if (known->second == nullptr) return body(state);  // a call of our own
  const auto function = static_cast<std::size_t>(known->second - persona::all_functions().data());

  if (own.process == 0) own.process = count_process();
  if (!own.refusal.empty()) cannot_model(CL_INVALID_OPERATION, "{}", own.refusal);
  const bool needs_arguments = own.is_kept_on || own.traces() || !own.watch.faults.rules().empty();
  may_be_watched = needs_arguments || tally().counts_calls != 0;
  if (!may_be_watched || is_loader_start(known->second->name)) return body(state);
  count_call(function);
  if (known->second->name == "clGetDeviceInfo" || known->second->name == "clGetPlatformInfo") {
    count_query(api_call.arguments.size() > 1 ? api_call.arguments[1] : 0);
  }
  if (!needs_arguments) return body(state);
  return run_with_arguments(call, api_call, function, [&] { return body(state); });
}

void watch_new_process() {
  may_be_watched = true;
  watch_state().process = 0;
}

}  // namespace clpersona::mockicd
