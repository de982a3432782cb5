#pragma once

// What happens around the application's calls when someone asks for it: counts, faults, the trace.

#include <atomic>

#include "mockicd/observe/faults.hpp"
#include "mockicd/observe/trace.hpp"

namespace clpersona::mockicd {

/// At first as CLPERSONA_FAIL, CLPERSONA_TRACE and the journal say.
struct Watch {
  Faults faults;
  Tracer tracer;
  /// Sees each call before it runs, and may reject it.
  std::function<void(const Arguments&)> guard;
  /// Gets each call's line of the trace when the call is over.
  std::function<void(const char* function, cl_int code, const std::string& line)> listener;
};

/// From now on every call is counted and watched.
Watch& start_watching();

/// False once it is known that nobody watches. Call::run() then goes straight to the body.
extern constinit std::atomic<bool> may_be_watched;

cl_int run_watched(Call& call, const ApiCall& api_call, Call::Body body, void* state);

/// In a forked child, which is a process of its own in the trace.
void watch_new_process();

}  // namespace clpersona::mockicd
