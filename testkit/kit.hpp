#pragma once

// What the test kit's functions share.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "mockicd/core/machine.hpp"

#define KIT_ENTRY extern "C" __attribute__((visibility("default")))

namespace clpersona::testkit {

/// Runs under the runtime's lock. An exception becomes -1 and clpersona_error().
int guarded(const std::function<void()>& work) noexcept;

/// For a function with a result: `Value{}` on failure.
template <class Work>
auto guarded_value(const Work& work) noexcept {
  decltype(work()) value{};
  guarded([&] { value = work(); });
  return value;
}

/// Throws Error for NULL.
std::string_view required(const char* text, std::string_view what);

/// A copy that lasts until this thread's next one in the same place.
const char* thread_local_copy(std::string_view text, std::size_t place = 0);

/// Forgets faults, stand-ins, calls and findings, and watches from now on.
void start_observing();

bool has_live_objects();

/// Throws Error, naming them, if there are any.
void require_no_live_objects(std::string_view action);

/// Those alive now no longer count, so that one test's leak does not fail all later ones.
void ignore_live_objects();

}  // namespace clpersona::testkit
