#pragma once

#include "tools/run/launch.hpp"
#include "tools/run/verdict.hpp"

namespace clpersona::tools {

/// Removes colour codes, and the carriage returns that end lines. Other controls stay.
std::string plain_log_text(std::string_view log);

/// One run of the command, on one persona.
struct MatrixRun {
  Machine machine;
  /// The name or the path by which another command finds the persona.
  std::string argument;
  std::string log;
  Verdict verdict;
  double seconds = 0;

  /// As plain_log_text() has it.
  std::string log_tail(std::size_t max_bytes) const;
};

}  // namespace clpersona::tools
