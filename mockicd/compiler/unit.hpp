#pragma once

// A translation unit, before and after the compiler. Binaries and the cache hold these whole.

#include <memory>
#include <optional>

#include "mockicd/compiler/module.hpp"
#include "persona/exchange/program_key.hpp"

namespace clpersona::mockicd::compiler {

using persona::Header;

struct UnitInput {
  std::string text;  ///< the application's source, or SPIR-V with its specialisation applied
  bool is_spirv = false;
  std::string options;  ///< as the application gave them
  std::vector<Header> headers;
};

struct IncludedFile {
  std::string path;  ///< as clang opened it, and so perhaps relative
  std::string hash;  ///< of its content
};

struct Unit {
  UnitInput input;
  /// False where a recording stood in for the compiler: then only the input and options are known.
  bool is_compiled = false;
  std::vector<IncludedFile> included;  ///< without embedded headers and clang's own
  /// Kept where files were included, since they may go. See preprocessed_source().
  std::string preprocessed;
  std::string log;
  int language_version = 0;  ///< 120 for OpenCL C 1.2
  bool names_language = false;
  bool forces_uniform_groups = false;
  bool has_argument_info = false;
  Module module;
  /// The kernels with dead code and arrays gone. Made only where that could change an answer.
  std::optional<Module> optimized;
};

using Units = std::vector<std::shared_ptr<const Unit>>;

}  // namespace clpersona::mockicd::compiler
