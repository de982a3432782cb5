#pragma once

// Runs clpersona-lower, which reads bitcode with LLVM so that LLVM never enters the application.

#include "mockicd/compiler/frontend/toolchain.hpp"
#include "mockicd/compiler/helper_messages.hpp"

namespace clpersona::mockicd::compiler {

/// Loading LLVM takes nearly as long as clang's whole run, so create this before clang starts.
/// Its functions throw Failure or Error.
class Helper {
 public:
  /// `producers` are the paths of the programs whose LLVM can read the bitcode, best first.
  explicit Helper(std::vector<std::string> producers);

  /// Changes when the helper is replaced or is given another LLVM. Starts no process.
  static std::string identity();

  /// Can be called once.
  HelperReply ask(const HelperRequest& request);

 private:
  WaitingTool tool_;
};

}  // namespace clpersona::mockicd::compiler
