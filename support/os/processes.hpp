#pragma once

// Other programs, started with an argument vector. Safe inside any host: no signal handler, no
// fork, no descriptor left behind, and any thread may call.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace clpersona::os {

/// Variables to set; one without a value is removed.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

/// Where a child's standard output or error goes.
struct Stream {
  enum class Kind : std::uint8_t { captured, inherited, file, with_output };

  Kind kind = Kind::captured;
  std::string path;  ///< for Kind::file; it is emptied first
};

struct ProcessRequest {
  /// The first is the program; without a slash it is looked for on PATH.
  std::vector<std::string> arguments;
  EnvironmentChanges environment;
  /// All of its standard input.
  std::string input;
  Stream output;
  Stream errors;
  /// Past it, the child and its descendants are killed. Zero: no limit.
  std::chrono::milliseconds time_limit{0};
  /// The same happens when it writes more than this to a captured stream.
  std::size_t capture_limit = std::size_t{256} << 20;
  /// It stands in for this process: it keeps our standard input, descriptors and process group.
  /// Otherwise it leads a group of its own.
  bool foreground = false;
  /// Holds, while the child runs, the number with which kill() reaches it. Otherwise 0.
  std::atomic<int>* signal_target = nullptr;
};

struct ProcessResult {
  enum class End : std::uint8_t { exited, signalled, timed_out, flooded };

  End end = End::exited;
  /// As a shell gives it: the exit status, or 128 plus the signal.
  int status = 0;
  std::string output;
  std::string errors;

  bool succeeded() const { return end == End::exited && status == 0; }
  /// "exit status 3", "signal 11 (Segmentation fault)", "timed out"...
  std::string ending() const;
};

struct CannotStart : Error {
  CannotStart(const std::string& message, bool missing) : Error(message), is_missing(missing) {}
  bool is_missing;  ///< otherwise it is there, but cannot be executed
};

/// The file that would run for this name; empty when there is none that can be executed.
std::string find_program(const std::string& name);

/// Runs a program to its end. Throws CannotStart or Error.
ProcessResult run_process(const ProcessRequest& request);

/// Becomes the program, and so returns only on failure, with errno's value.
int replace_process(const std::vector<std::string>& arguments, const EnvironmentChanges& changes);

int process_number();

/// Registers what to do before the application forks, and afterwards in each process.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

}  // namespace clpersona::os
