#pragma once

// Finds source text that clang accepts without a word, and the persona's compiler refuses.

#include <optional>

#include "mockicd/compiler/options.hpp"

namespace clpersona::mockicd::compiler {

struct SourceReport {
  /// A line for the build log. For text that is not preprocessed, it is only a suspicion.
  std::optional<std::string> error;
  /// The persona reserves the names of built-in functions, and the text may declare one.
  bool may_declare_builtin = false;
  std::string_view fact = {};  ///< the name of the compiler fact behind the error
};

/// Preprocessed text must still have its #define directives.
SourceReport examine_source(std::string_view text, bool is_preprocessed, const Target& target,
                            const Options& options);

}  // namespace clpersona::mockicd::compiler
