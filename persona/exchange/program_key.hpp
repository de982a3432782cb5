#pragma once

// What tells one build from another, on a machine that may have no compiler. Recordings hold these
// keys, so the way in which they are made must never change.

#include <string>
#include <string_view>
#include <vector>

namespace clpersona::persona {

/// One of clCompileProgram's embedded headers.
struct Header {
  std::string name;
  std::string text;
};

enum class BuildStep : unsigned char { build, compile, link };

/// SPIR-V's specialisation constants, by id, in the order in which they were set.
using Constants = std::vector<std::pair<unsigned, std::string>>;

/// What stands for a program's text in its key.
std::string with_constants(std::string text, const Constants& constants);

/// Of source or SPIR-V, its options, and the contents of every file that it may include. Where
/// those files lie does not count, so that a checkout can move.
std::string source_key(BuildStep step, std::string_view text, std::string_view options,
                       const std::vector<Header>& headers);

/// Empty if an input's is.
std::string link_key(const std::vector<std::string>& input_keys, std::string_view options);

}  // namespace clpersona::persona
