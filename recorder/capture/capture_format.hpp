#pragma once

// The layer passes what it records to `clpersona record` as files in a folder. Each is written as
// soon as its content is known, so that nothing is lost if the application crashes.
//   drivers        from `record`: the libraries and .icd files that the loader tries, one per line
//   program-HASH   {"device":D,"program":P}
//   binary-HASH    the key of the program that returned the binary with this hash
//   chunk-HASH     a zstd frame
//   events         lines of {"device":D,"key":K,"kernel":N,"refused":R},
//                  {"device":D,"process":P,"launch":L} or {"note":TEXT}

#include <string>

#include "support/format.hpp"

namespace clpersona::recorder {

inline constexpr const char* capture_variable = "CLPERSONA_CAPTURE";
inline constexpr const char* capture_results_variable = "CLPERSONA_CAPTURE_RESULTS";

/// Devices with the same identity are assumed to build programs in the same way.
inline std::string device_identity(std::string_view name, std::string_view driver_version) {
  return format("{} with driver {}", name, driver_version);
}

}  // namespace clpersona::recorder
