#pragma once

// Parses an application's build options. They are untrusted, so only known ones reach clang.

#include <set>

#include "mockicd/compiler/target.hpp"

namespace clpersona::mockicd::compiler {

struct Options {
  bool has(std::string_view spelling) const;
  bool disables_optimisation() const { return has("-cl-opt-disable") || has("-O0"); }

  /// In the order given: "NAME=VALUE" or "NAME" for -D, and "-NAME" for -U.
  std::vector<std::string> definitions;
  std::vector<std::string> include_directories;
  const persona::Language* language = nullptr;  ///< null without -cl-std
  std::vector<const persona::BuildOption*> flags;
  std::set<std::string> warnings_off;           ///< what follows each "-Wno-"
  bool has_space_in_include_directory = false;  ///< an include directory has a space in its name
  bool creates_library = false;
};

/// Finds the option that `word` spells, either alone or with its value attached.
const persona::BuildOption* find_build_option(std::string_view word);
bool accepts_option(const Target& target, const persona::BuildOption& option);

enum class Tool : std::uint8_t { compiler, linker };

/// Throws Failure for an option that the target's driver rejects, or skips it if `lenient` is set.
Options parse_options(std::string_view text, const Target& target, Tool tool, bool lenient = false);

}  // namespace clpersona::mockicd::compiler
