#pragma once

// The languages, options and predefined macros of OpenCL compilers: what the recorder asks a
// driver about, and what the mock's compiler understands.

#include <span>

#include "persona/model/compiler_facts.hpp"

namespace clpersona::persona {

/// A value of -cl-std.
struct Language {
  std::string_view name;
  int version;  ///< the OpenCL C version, as 120 for 1.2; for C++, the one it is based on
  CompilerFact macros;
  bool is_cpp = false;
};

std::span<const Language> all_languages();
const Language* find_language(std::string_view name);

/// A row of spec/tables/options.def.
struct BuildOption {
  enum class Use : std::uint8_t {
    ignored,  ///< clang does not see it
    clang,    ///< it is passed to clang unchanged
  };

  std::string_view spelling;
  int since;                 ///< 120 for OpenCL 1.2; 0 for a vendor option
  std::string_view example;  ///< a value, with its separator; empty if the option takes none
  Use use;
  bool for_linker;
};

std::span<const BuildOption> all_build_options();

using Macros = std::map<std::string, std::string, std::less<>>;

bool is_identifier(std::string_view text);

/// The macros that some compiler predefines, clang's own among them.
std::vector<std::string> known_macros();

/// The macros that the specification requires, given the device's answers.
Macros specified_macros(const Device& device, int language_version);

/// specified_macros(), amended by the compiler facts. `language` is null for a build with no
/// -cl-std.
Macros predefined_macros(const Device& device, const CompilerFacts& facts,
                         const Language* language);

/// The feature that OpenCL C 3.0 ties to an extension, or the reverse. Empty when there is none.
std::string_view equivalent_feature_name(std::string_view name);

}  // namespace clpersona::persona
