#pragma once

// The few things that core/ needs from the folders above it, which define them.

#include <string_view>

#include "mockicd/core/call.hpp"

namespace clpersona::mockicd {

/// The table that every handle starts with. Defined in api/dispatch.cpp.
const void* dispatch_table();

/// Prints a finding and adds it to the journal. Findings that differ only in their numbers are
/// printed once, and counted, unless their `place` differs. Defined in observe/journal.cpp.
void report_finding(std::string_view function, const Rejection& finding);

/// Adds to the number of reasons for a finding that holds only if the run fails. Defined in
/// observe/journal.cpp.
void count_suspicion(std::string_view function, const Rejection& finding, int change);

/// As count_suspicion(), for a refused query of a device. It is withdrawn when the program goes on
/// to another such query, a context, a build, a launch or a failing call. Defined in
/// observe/journal.cpp.
void suspect_last_query(const Rejection& finding);

/// Tells the command that a known defect has decided something. Defined in observe/journal.cpp.
void report_consulted_defect(const std::string& name);

/// Prints why the run cannot show what it should, and fails the run. Defined in
/// observe/journal.cpp.
void report_loss(std::string_view cause);

/// The application has learnt that commands have ended, so it may now look at their results.
/// Defined in core/memory/host_copy_watch.cpp.
void note_host_has_waited();

/// An application that now gives up had no chance to map its results. Defined there too.
void note_call_has_failed();

/// Runs the body of a call, and counts, fails or traces it as the user asked. Defined in
/// observe/observer.cpp.
cl_int run_observed(Call& call, const Call::Body& body, DeferredErrorSlot& deferred);

/// The bytes, pixels or work-items of a call, if it has any. Defined in observe/arguments.cpp.
std::optional<std::uint64_t> size_of_call(const ApiCall& api_call);

/// The name of the call's query, or else of its kernel, if any. Defined in observe/arguments.cpp.
std::string subject_of_call(const ApiCall& api_call);

}  // namespace clpersona::mockicd
