#pragma once

// Keys that identify a build, computed without a compiler. Recordings contain these keys, so the
// algorithm must never change.

#include <string>
#include <string_view>
#include <vector>

namespace clpersona::persona {

/// One of clCompileProgram's embedded headers.
struct EmbeddedHeader {
  std::string name;
  std::string text;
};

enum class BuildStep : unsigned char { build, compile, link };

/// SPIR-V's specialisation constants, by id, in the order in which they were set.
using SpecializationConstants = std::vector<std::pair<unsigned, std::string>>;

/// The program's text with its specialisation constants appended, to pass to source_key().
std::string with_specialization_constants(std::string text,
                                          const SpecializationConstants& constants);

/// Hashes source or SPIR-V, its options, and the contents of every file that it may include. The
/// paths of those files are ignored, so that a checkout can move.
std::string source_key(BuildStep step, std::string_view text, std::string_view options,
                       const std::vector<EmbeddedHeader>& headers);

/// Empty if the key of any input is empty.
std::string link_key(const std::vector<std::string>& input_keys, std::string_view options);

}  // namespace clpersona::persona
