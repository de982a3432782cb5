#pragma once

// The layer passes what it records to `clpersona record` as files in a folder. Each is written as
// soon as its content is known, so that nothing is lost if the application crashes.
//   intact         from `record`: an empty folder, removed by a process that may have lost data
//   machine.json   from `record`: the machine, if this run recorded it
//   program-HASH   {"device":D,"unversioned_key":K,"program":P}
//   binary-HASH    the key of the program that returned the binary with this hash
//   chunk-HASH     a zstd frame
//   events         lines of {"device":D,"key":K,"kernel":N,"refused":R},
//                  {"device":D,"process":P,"launch":LINE} or {"note":TEXT}

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "support/format.hpp"

namespace clpersona::recorder {

inline constexpr const char* capture_variable = "CLPERSONA_CAPTURE";
inline constexpr const char* capture_results_variable = "CLPERSONA_CAPTURE_RESULTS";
/// The libraries and .icd files that the loader tries, one per line.
inline constexpr const char* capture_drivers_variable = "CLPERSONA_CAPTURE_DRIVERS";
/// The name of the os::SharedSegment that holds the CaptureTally.
inline constexpr const char* capture_tally_variable = "CLPERSONA_CAPTURE_TALLY";

/// What the application's processes must be able to tell `record` even when they cannot write.
struct CaptureTally {
  /// The hash of the capture folder's path. A segment's name may be used again after the run.
  std::array<char, 16> owner{};
  std::atomic<std::int64_t> unfinished_launches = 0;
  std::atomic<std::uint64_t> chunk_bytes = 0;
  std::atomic<std::uint64_t> losses = 0;
  std::array<char, 512> first_loss{};
};

/// `cause` names a limit of a results file.
inline std::string launches_left_out(std::string_view cause) {
  return format("the results of some launches did not fit: {}", cause);
}

/// Devices with the same identity are assumed to build programs in the same way.
inline std::string device_identity(std::string_view name, std::string_view driver_version) {
  return format("{} with driver {}", name, driver_version);
}

}  // namespace clpersona::recorder
