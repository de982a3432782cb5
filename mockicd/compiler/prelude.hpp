#pragma once

// How clang is made to wear a persona: its arguments, and the text before the application's.

#include "mockicd/compiler/options.hpp"

namespace clpersona::mockicd::compiler {

/// What clang calls the prelude's last part. In preprocessed text, all before it is clang's own.
inline constexpr std::string_view prelude_end_name = "<command line>";

enum class Declarations : std::uint8_t {
  on_demand,  ///< quick, but without most vendors' functions
  all,
};

/// The language, extensions and include folders, as arguments of `clang -cc1`.
std::vector<std::string> language_arguments(const Target& target, const Options& options,
                                            Declarations declarations);

/// `processor` is the one that clang compiles for, which may stand in for the persona's.
std::string prelude(const Target& target, const Options& options, Declarations declarations,
                    std::string_view processor);

}  // namespace clpersona::mockicd::compiler
