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

  /// Runs the request's command on the machine, with its output in `log`, and sets `verdict` and
  /// `seconds`. `slot` is that of in_parallel().
  void run(os::ProcessRequest request, Launcher& launcher, const std::string& trace,
           const PassCriteria& criteria, std::size_t slot);

  /// As plain_log_text() has it.
  std::string log_tail(std::size_t max_bytes) const;
  /// Up to `count` lines for a terminal, each indented and with its newline.
  std::string last_log_lines(std::size_t count, std::string_view indent) const;
};

}  // namespace clpersona::tools
