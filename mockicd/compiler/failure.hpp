#pragma once

#include <cstdint>
#include <string>

namespace clpersona::mockicd::compiler {

/// Thrown where a build cannot go on. What code the application then gets is the persona's affair.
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
    unmodelled,  ///< the fault is ours or this machine's, not the program's
  };

  Cause cause;
  std::string log;
};

}  // namespace clpersona::mockicd::compiler
