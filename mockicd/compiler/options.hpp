#pragma once

// An application's build options. They are user text: clang gets only what is understood here.

#include "mockicd/compiler/target.hpp"

namespace clpersona::mockicd::compiler {

struct Options {
  bool has(std::string_view spelling) const;

  /// In their order: "NAME=VALUE" or "NAME" for -D, and "-NAME" for -U.
  std::vector<std::string> definitions;
  std::vector<std::string> include_folders;
  const persona::Language* language = nullptr;  ///< null with no -cl-std
  std::vector<const persona::BuildOption*> flags;
  bool has_quoted_folder = false;  ///< one with a space in its name
  bool creates_library = false;
};

enum class Tool : std::uint8_t { compiler, linker };

/// Throws Failure for what the target's driver refuses. With `lenient` it skips such words.
Options parse_options(std::string_view text, const Target& target, Tool tool, bool lenient = false);

}  // namespace clpersona::mockicd::compiler
