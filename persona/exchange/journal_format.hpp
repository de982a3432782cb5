#pragma once

// How the driver reports back to the clpersona command that started the run. Every process of a run
// appends JSON lines to the file that CLPERSONA_JOURNAL names, and keeps counters in a file beside
// it. Both survive a crash.
//   {"event":"finding","kind":K,"function":F,"message":M,"count":N}
//   {"event":"leak","type":"cl_mem","count":N}
//   {"event":"fault","rule":R}                              a rule fired for the first time

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace clpersona::persona {

inline constexpr std::array<std::string_view, 3> finding_kind_names{"rejected", "tolerated",
                                                                    "unmodelled"};

inline constexpr std::string_view counters_suffix = ".tally";

/// Counters for events that are too frequent for a line each. The processes share them as mapped
/// memory.
struct RunCounters {
  std::uint64_t counts_calls;  ///< set by the command: `calls` and `asked` cost a little time
  std::uint64_t processes;
  std::uint64_t builds;
  std::uint64_t failed_builds;
  std::uint64_t launches;
  std::uint64_t launches_run;
  std::array<std::uint64_t, 506> calls;  ///< in the order of all_functions()
  std::array<std::uint64_t, 512> asked;  ///< a bit for each platform or device query, by its id

  bool was_queried(std::uint64_t id) const {
    return id / 64 < asked.size() && (asked.at(id / 64) >> id % 64 & 1) != 0;
  }
};

/// The note for a run in which some kernel launches did not run. Empty if all did.
std::string unrun_launches_note(const RunCounters& counters);

}  // namespace clpersona::persona
