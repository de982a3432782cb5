#pragma once

// The programs that do the compiling. Everything here throws Failure.

#include "support/os/processes.hpp"

namespace clpersona::mockicd::compiler {

/// CLPERSONA_CLANG, or else the newest on the PATH.
std::string find_clang();

/// LLVM bitcode, by CLPERSONA_LLVM_SPIRV or else the oldest llvm-spirv on the PATH: clang reads
/// only older LLVMs' output.
std::string bitcode_of_spirv(const std::string& spirv);

/// Changes when the program is replaced. It starts no process.
std::string program_identity(const std::string& path);

/// Runs a tool within CLPERSONA_BUILD_TIME_LIMIT. It returns only if the tool exited by itself.
os::ProcessResult run_tool(std::vector<std::string> arguments, std::string input);

}  // namespace clpersona::mockicd::compiler
