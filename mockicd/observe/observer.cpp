#include "mockicd/observe/observer.hpp"

#include "mockicd/core/hooks.hpp"
#include "mockicd/observe/arguments.hpp"
#include "mockicd/observe/journal.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"

namespace clpersona::mockicd {
namespace {

void count_queries(const ApiCall& api_call) {
  for (std::size_t index = 0; index < api_call.function.parameters.size(); ++index) {
    const Meaning meaning = api_call.function.parameters[index].meaning;
    if (meaning == Meaning::platform_query || meaning == Meaning::device_query) {
      journal().count_query(api_call.arguments[index]);
    }
    if (meaning != Meaning::device_query) continue;
    for (const Device* device : Arguments(api_call).devices()) {
      journal().count_queried_device(*device);
    }
  }
}

}  // namespace

cl_int run_observed(Call& call, const Call::Body& body, DeferredErrorSlot& deferred) {
  return observer().run(call, body, deferred);
}

Observer::Observer() : trace_path_(os::environment("CLPERSONA_TRACE")) {
  if (const std::string& cause = journal().unreported_failure(); !cause.empty()) {
    fatal_error_ = "the findings of this process cannot be reported: " + cause;
  }
  if (journal().counters().is_traced != 0 && trace_path_.empty()) {
    report_loss("a process is not traced, because it was not given CLPERSONA_TRACE");
  }
  try {
    add_faults(os::environment("CLPERSONA_FAIL"));
  } catch (const Error& error) {
    fatal_error_ = format("CLPERSONA_FAIL: {}", error.what());
  }
}

cl_int Observer::run(Call& call, const Call::Body& body, DeferredErrorSlot& deferred) {
  const persona::Function* function = find_function(call.function());
  if (function == nullptr) return call.run_body(body, deferred);  // a call of our own

  if (process_number_ == 0) process_number_ = journal().count_process();
  if (!fatal_error_.empty()) cannot_model("bad-setup", CL_INVALID_OPERATION, "{}", fatal_error_);
  const bool needs_arguments = is_tracing() || !faults_.rules().empty();
  const bool is_observed = needs_arguments || journal().counters().counts_calls != 0;
  Runtime::get().may_be_observed = is_observed;
  if (!is_observed || loader_start_.includes_call(function->name))
    return call.run_body(body, deferred);

  const auto function_index = static_cast<std::size_t>(function - persona::all_functions().data());
  journal().count_call(function_index);
  count_queries(call.api_call());
  return needs_arguments ? run_with_arguments(call, function_index, body, deferred)
                         : call.run_body(body, deferred);
}

void Observer::add_faults(std::string_view rules) {
  faults_.add(persona::parse_fault_rules(rules));
  Runtime::get().may_be_observed = true;
}

void Observer::set_listener(Listener listener) {
  listener_ = std::move(listener);
  Runtime::get().may_be_observed = true;
}

void Observer::reset() {
  faults_.clear();
  tracer_ = {};
}

void Observer::after_fork_in_child() {
  Runtime::get().may_be_observed = true;  // so that the child's next call counts it as a process
  process_number_ = 0;
}

const persona::Function* Observer::find_function(const char* name) {
  const auto [entry, is_new] = functions_.try_emplace(name);
  if (is_new) entry->second = persona::find_function(name);
  return entry->second;
}

cl_int Observer::run_with_arguments(Call& call, std::size_t function_index, const Call::Body& body,
                                    DeferredErrorSlot& deferred) {
  const ApiCall& api_call = call.api_call();
  const Arguments arguments(api_call);
  const bool traces = is_tracing();
  const std::string inputs = traces ? tracer_.inputs(call.function(), arguments) : "";
  const auto trace = [&](cl_int code, std::string_view message) {
    if (!traces) return;
    write_trace(call.function(), inputs + tracer_.outputs(api_call, arguments, code, message));
  };
  cl_int code = CL_SUCCESS;
  try {
    if (!faults_.rules().empty()) {
      // An injected error reaches the context's callback like any other.
      if (!arguments.all().empty()) {
        if (Object* first = identify(arguments.all()[0].as<void>()).first) call.note_object(*first);
      }
      deferred = faults_.apply(function_index, arguments);
    }
    code = call.run_body(body, deferred);
  } catch (...) {
    const Rejection rejection = current_rejection();
    trace(rejection.code, rejection.message);
    throw;
  }
  trace(code, {});
  return code;
}

void Observer::write_trace(const char* function, std::string line) {
  thread_local std::uint64_t thread_number = 0;
  if (thread_number == 0) thread_number = ++thread_count_;
  line += format(R"(,"process":{},"thread":{}}})", process_number_, thread_number);
  if (listener_) listener_(function, line);
  if (trace_path_.empty()) return;
  try {
    os::append_to_file(trace_path_, line += '\n');
    journal().count_trace_bytes(line.size());
  } catch (const Error& error) {
    trace_path_.clear();
    report_loss(error.what());
  }
}

}  // namespace clpersona::mockicd
