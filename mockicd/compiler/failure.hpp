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
};

}  // namespace clpersona::mockicd::compiler
