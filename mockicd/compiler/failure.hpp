#pragma once

#include <cstdint>
#include <string>

namespace clpersona::mockicd::compiler {

/// Thrown when a build cannot continue. The persona's conduct maps the cause to an error code.
struct Failure {
  enum class Cause : std::uint8_t {
    source,
    unknown_option,
    option_without_value,
    unknown_language,
    refused_language,
    compiler_option_to_linker,
    link_options_without_library,
    duplicate_symbol,
    unmodelled,  ///< caused by clpersona or this machine, not by the application's program
  };

  Cause cause;
  std::string log;
  /// What the first error is about, where the log is in our own words and quotes no name. For the
  /// cause `unmodelled`, it is the feature that is missing. See Rejection::cause.
  std::string subject = {};
};

}  // namespace clpersona::mockicd::compiler
