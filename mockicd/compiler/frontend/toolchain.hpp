#pragma once

// Finds and runs clang and llvm-spirv. Every function here may throw Failure.

#include "support/os/processes.hpp"

namespace clpersona::mockicd::compiler {

inline constexpr int oldest_llvm = 14;
inline constexpr int newest_llvm = 30;

/// Returns the path of CLPERSONA_CLANG, or else of the newest clang on the PATH.
std::string find_clang();

/// Returns the path of CLPERSONA_LLVM_SPIRV, or else of the oldest llvm-spirv on the PATH, because
/// an executor cannot read bitcode from a newer LLVM than its own.
std::string find_translator();

/// The bitcode calls the built-in functions of `language`, "CL1.2" or "CL2.0". The first has no
/// memory orders, and turns a sub-group's barrier into the work-group's.
std::string spirv_to_bitcode(const std::string& spirv, std::string_view language);

/// Returns a string that changes when the tool at `path` is replaced. Starts no process.
std::string tool_identity(const std::string& path);

/// Runs a tool within CLPERSONA_BUILD_TIME_LIMIT. Throws if it times out or is killed.
os::ProcessResult run_tool(std::vector<std::string> arguments, std::string input);

/// Like run_tool(), for a tool that can get ready before its input is known.
class WaitingTool {
 public:
  explicit WaitingTool(std::vector<std::string> arguments);
  os::ProcessResult finish(std::string_view input);

 private:
  const os::ProcessRequest request_;
  std::optional<os::WaitingProcess> process_;
};

}  // namespace clpersona::mockicd::compiler
