// Calls, findings and live objects, for a test's assertions.

#include <clpersona/testkit.h>

#include "mockicd/executor/launch.hpp"
#include "mockicd/executor/replay.hpp"
#include "mockicd/observe/journal.hpp"
#include "mockicd/observe/observer.hpp"
#include "persona/spec/functions.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "testkit/kit.hpp"

namespace clpersona::testkit {
namespace {

constexpr std::size_t max_kept_calls = 100000;

struct Observations {
  std::vector<std::string> lines;
  std::map<std::string_view, std::size_t> counts;
  std::map<std::string_view, std::size_t> ignored;
};

Observations& observations() {
  static Observations& only = *new Observations;
  return only;
}

/// By type, with those written off.
std::map<std::string_view, std::size_t> all_live_objects() {
  std::map<std::string_view, std::size_t> counts{
      {"shared memory", mockicd::live_shared_allocations()}};
  for (std::size_t index = 0; index < mockicd::kind_count; ++index) {
    const auto kind = static_cast<mockicd::Kind>(index);
    counts[mockicd::kind_info(kind).type_name] = mockicd::live_objects(kind);
  }
  return counts;
}

std::map<std::string_view, std::size_t> own_live_objects() {
  auto counts = all_live_objects();
  for (auto& [type, ignored] : observations().ignored) {
    ignored = std::min(ignored, counts[type]);
    counts[type] -= ignored;
  }
  return counts;
}

std::size_t count_of(const std::map<std::string_view, std::size_t>& counts, const char* name) {
  std::size_t total = 0;
  for (const auto& [each, count] : counts) total += name == nullptr || each == name ? count : 0;
  return total;
}

}  // namespace

void start_observing() {
  mockicd::Watch& watch = mockicd::start_watching();
  watch.faults.clear();
  watch.tracer = {};
  watch.listener = [](const char* function, cl_int /*code*/, const std::string& line) {
    ++observations().counts[function];
    if (observations().lines.size() < max_kept_calls) observations().lines.push_back(line);
  };
  observations().lines.clear();
  observations().counts.clear();
  mockicd::executor::stand_ins().clear();
  mockicd::executor::rewind_results();
  mockicd::close_findings();
}

bool has_live_objects() { return count_of(own_live_objects(), nullptr) != 0; }

void require_no_live_objects(std::string_view action) {
  std::vector<std::string> alive;
  for (const auto& [type, count] : own_live_objects()) {
    if (count != 0) alive.push_back(format("{} {}", count, type));
  }
  if (!alive.empty()) fail("cannot {} while objects are alive: {}", action, join(alive, ", "));
}

void ignore_live_objects() { observations().ignored = all_live_objects(); }

KIT_ENTRY size_t clpersona_call_count(const char* function) {
  std::size_t count = SIZE_MAX;
  guarded([&] {
    if (function != nullptr && persona::find_function(function) == nullptr)
      fail("\"{}\" is no OpenCL function", function);
    count = count_of(observations().counts, function);
  });
  return count;
}

KIT_ENTRY const char* clpersona_call(size_t index) {
  return guarded_value([&] {
    return index < observations().lines.size() ? thread_local_copy(observations().lines[index])
                                               : nullptr;
  });
}

KIT_ENTRY size_t clpersona_finding_count() {
  return guarded_value([] { return mockicd::findings().size(); });
}

KIT_ENTRY int clpersona_get_finding(size_t index, clpersona_finding* finding) {
  return guarded([&] {
    if (index >= mockicd::findings().size() || finding == nullptr)
      fail("there is no finding {}, or no place for it", index);
    const mockicd::Finding& found = mockicd::findings()[index];
    *finding = {
        thread_local_copy(persona::finding_kind_names.at(static_cast<std::size_t>(found.kind))),
        thread_local_copy(found.function, 1), thread_local_copy(found.message, 2),
        found.repeats + 1};
  });
}

KIT_ENTRY size_t clpersona_live_objects(const char* type) {
  std::size_t count = SIZE_MAX;
  guarded([&] {
    const auto counts = own_live_objects();
    if (type != nullptr && !counts.contains(type)) fail("\"{}\" is no type of object", type);
    count = count_of(counts, type);
  });
  return count;
}

}  // namespace clpersona::testkit
