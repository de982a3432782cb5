#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "mockicd/core/call.hpp"
#include "mockicd/observe/faults.hpp"
#include "mockicd/observe/loader_start.hpp"
#include "mockicd/observe/trace.hpp"
#include "persona/spec/functions.hpp"

namespace clpersona::mockicd {

/// Counts, fails and traces the application's calls. It starts as CLPERSONA_FAIL, CLPERSONA_TRACE
/// and the journal say.
class Observer final : public RuntimePart {
 public:
  static constexpr Id id = Id::observer;
  using Listener = std::function<void(const char* function, const std::string& trace_line)>;

  Observer();

  cl_int run(Call& call, const Call::Body& body, DeferredErrorSlot& deferred);

  /// Adds fault rules, in the syntax of --fail. Throws Error.
  void add_faults(std::string_view rules);
  const Faults& faults() const { return faults_; }

  /// From now on, the listener gets each call when it has ended.
  void set_listener(Listener listener);

  void reset() override;
  void after_fork_in_child() override;

 private:
  bool is_tracing() const { return !trace_path_.empty() || listener_; }
  const persona::Function* find_function(const char* name);
  cl_int run_with_arguments(Call& call, std::size_t function_index, const Call::Body& body,
                            DeferredErrorSlot& deferred);
  void write_trace(const char* function, std::string line);

  Faults faults_;
  Tracer tracer_;
  LoaderStart loader_start_;
  Listener listener_;
  std::string trace_path_;
  /// Why every call fails: a run without its fault rules or its journal would prove nothing.
  std::string fatal_error_;
  std::uint64_t process_number_ = 0;  ///< from 1; 0 until the first call
  std::uint64_t thread_count_ = 0;
  /// By the address of the name, which is quicker than comparing text.
  std::unordered_map<const char*, const persona::Function*> functions_;
};

inline Observer& observer() { return Runtime::get().part<Observer>(); }

}  // namespace clpersona::mockicd
