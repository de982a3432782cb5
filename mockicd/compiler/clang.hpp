#pragma once

// clang's runs for one unit. Everything here throws Failure.

#include "mockicd/compiler/prelude.hpp"
#include "mockicd/compiler/unit.hpp"
#include "support/os/files.hpp"
#include "support/os/processes.hpp"

namespace clpersona::mockicd::compiler {

class Clang {
 public:
  struct Translation {
    std::string ir;  ///< unoptimised
    std::string log;
    std::vector<std::string> included;
  };

  Clang(const Target& target, const UnitInput& input, Options options);

  /// All that decides the result, but for included files. It starts no process.
  std::string recipe() const;

  Translation translate();
  std::string preprocess();
  std::string optimize(const std::string& ir) const;

  /// Generates code, the only step at which the target's assembler sees inline assembly.
  void assemble(const std::string& ir) const;

 private:
  Translation translate_source();
  Translation translate_spirv();
  std::vector<std::string> machine_arguments() const;
  os::ProcessResult run_on_source(const std::vector<std::string>& action,
                                  Declarations declarations);
  os::ProcessResult run(const std::vector<std::string>& arguments, const std::string& input) const;
  void lay_out_headers();
  std::string without_scratch(std::string text) const;

  const Target& target_;
  const UnitInput& input_;
  Options options_;
  const std::string program_;
  std::string processor_;
  std::optional<os::ScratchDirectory> scratch_;
};

}  // namespace clpersona::mockicd::compiler
