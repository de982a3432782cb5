#pragma once

// How the layer hands what it sees to `record`: files in a folder, each written as soon as it is
// known, so that they outlive the application's crash.
//   drivers        from `record`: the libraries and .icd files that the loader tries, one a line
//   program-HASH   {"device":D,"program":P}
//   binary-HASH    the key of the program that gave a binary with this hash
//   chunk-HASH     a zstd frame
//   events         lines of {"device":D,"key":K,"kernel":N,"refused":R},
//                  {"device":D,"process":P,"launch":L} or {"note":TEXT}

#include <string>

#include "support/format.hpp"

namespace clpersona::recorder {

inline constexpr const char* capture_variable = "CLPERSONA_CAPTURE";
inline constexpr const char* capture_results_variable = "CLPERSONA_CAPTURE_RESULTS";

/// The same for devices that build alike.
inline std::string device_identity(std::string_view name, std::string_view driver_version) {
  return format("{} with driver {}", name, driver_version);
}

}  // namespace clpersona::recorder
