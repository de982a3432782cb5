#pragma once

// The result of building a program for one device. It comes from a recording if there is one, or
// else from clang.

#include <unordered_map>

#include "mockicd/compiler/binary.hpp"
#include "mockicd/compiler/linker.hpp"
#include "mockicd/core/base/launch_tally.hpp"
#include "mockicd/core/conduct.hpp"

namespace clpersona::mockicd {

/// A way in which a kernel exceeds what the device offers. Conduct says when the error appears.
struct LimitViolation {
  Rule rule;
  Outcome outcome;
  Outcome::Stage due;  ///< build, first_use or enqueue
  std::string message;
  std::string log_line;
  std::string subject;  ///< the kernel, or the function that is not defined
  Guesses guesses;
};

struct BuiltKernel {
  const std::string& name() const { return code.signature.name; }

  compiler::LinkedKernel code;
  const persona::RecordedKernel* recorded = nullptr;
  std::vector<LimitViolation> limit_violations;
  bool is_built_in = false;                     ///< its signature is then unknown
  bool is_undefined_unreached = false;          ///< only other code calls the undefined functions
  mutable std::optional<std::uint64_t> weight;  ///< once kernel_weight.cpp has needed it
  mutable LaunchTally* tally = nullptr;         ///< once it has been launched
};

class LiveValues;

struct Build {
  const BuiltKernel* find(std::string_view name) const;

  /// Reports a finding if what was recorded under this key may be another program's.
  void report_if_ambiguous(const std::string& key) const;

  /// The answer to CL_PROGRAM_BINARIES.
  const std::string& binary_bytes(const Device& device);

  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string log;
  compiler::Binary binary;
  const persona::RecordedProgram* recorded = nullptr;
  /// The keys under which the profile has this program, newest first.
  std::vector<std::string> recorded_keys;
  std::vector<BuiltKernel> kernels;
  std::uint64_t global_variable_bytes = 0;
  /// What each executor keeps between launches. See Executor::state_of().
  std::map<const void*, std::shared_ptr<void>> executor_states;
  /// Null until kernel_weight.cpp needs it.
  std::shared_ptr<LiveValues> live_values;

 private:
  std::string binary_bytes_;
  /// By name. find() fills it, since kernels are added only before the first look-up.
  mutable std::unordered_map<std::string, std::size_t> kernel_positions_;
};

/// Source or SPIR-V for the compiler, and what identifies it among recorded programs.
struct BuildInput {
  compiler::UnitInput unit;
  std::string keyed_il;  ///< as it was given, with its constants; empty for source
};

// Each of these fills in a new Build whose options are set. If it throws a Rejection, the log says
// why. They release the lock while clang runs.

void build_from_input(Build& build, Device& device, BuildInput input);
void compile_from_input(Build& build, Device& device, BuildInput input);
void build_from_binary(Build& build, Device& device, const compiler::Binary& binary);
void link_from_binaries(Build& build, Device& device, const std::vector<compiler::Binary>& inputs);

}  // namespace clpersona::mockicd
