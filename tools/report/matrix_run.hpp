#pragma once

#include "tools/run/launch.hpp"
#include "tools/run/verdict.hpp"

namespace clpersona::tools {

/// One run of the command, on one persona.
struct MatrixRun {
  Machine machine;
  /// The name or the path by which another command finds the persona.
  std::string argument;
  std::string log;
  Verdict verdict;
  double seconds = 0;

  std::string log_tail(std::size_t max_bytes) const;
};

}  // namespace clpersona::tools
