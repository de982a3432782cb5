// Calls, findings and live objects, for a test's assertions.

#include <clpersona/testkit.h>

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

/// By type, including the ignored ones.
std::map<std::string_view, std::size_t> all_live_objects() {
  std::map<std::string_view, std::size_t> counts;
  for (std::size_t index = 0; index < persona::resource_names.size(); ++index) {
    counts[persona::resource_names.at(index)] = mockicd::Runtime::get().live_counts[index];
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
  mockicd::Runtime::get().reset();
  mockicd::observer().set_listener([](const char* function, const std::string& line) {
    ++observations().counts[function];
    if (observations().lines.size() < max_kept_calls) observations().lines.push_back(line);
  });
  observations().lines.clear();
  observations().counts.clear();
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
  return guarded_value(
      [&] {
        if (function != nullptr && persona::find_function(function) == nullptr)
          fail("\"{}\" is not an OpenCL function", function);
        return count_of(observations().counts, function);
      },
      SIZE_MAX);
}

KIT_ENTRY const char* clpersona_call(size_t index) {
  return guarded_value([&] {
    return index < observations().lines.size() ? thread_local_copy(observations().lines[index])
                                               : nullptr;
  });
}

KIT_ENTRY size_t clpersona_finding_count() {
  return guarded_value([] { return mockicd::journal().findings().size(); });
}

KIT_ENTRY int clpersona_get_finding(size_t index, clpersona_finding* finding) {
  return guarded([&] {
    if (index >= mockicd::journal().findings().size() || finding == nullptr)
      fail("there is no finding {}, or the pointer for it is NULL", index);
    const mockicd::Finding& found = mockicd::journal().findings()[index];
    *finding = {
        thread_local_copy(persona::finding_kind_names.at(static_cast<std::size_t>(found.kind))),
        thread_local_copy(found.function, 1), thread_local_copy(found.message, 2),
        found.repeats + 1};
  });
}

KIT_ENTRY size_t clpersona_live_objects(const char* type) {
  return guarded_value(
      [&] {
        const auto counts = own_live_objects();
        if (type != nullptr && !counts.contains(type))
          fail("\"{}\" is not a type of OpenCL object", type);
        return count_of(counts, type);
      },
      SIZE_MAX);
}

}  // namespace clpersona::testkit
