#pragma once

// Units as bytes: what CL_PROGRAM_BINARIES gives, and what the cache stores.

#include "mockicd/compiler/unit.hpp"

namespace clpersona::mockicd::compiler {

/// Changes with the layout of a binary and with what the compiler makes of a source.
inline constexpr std::string_view binary_magic = "clpersona binary 1\n";

struct Binary {
  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  std::string key;  ///< among a profile's recorded programs; empty where it has none
  Units units;
  /// In the cache: files that would have been included instead, had they been there.
  std::vector<IncludedFile> rivals;
};

/// `owner` is a hash of whom it is for.
std::string encode_binary(const Binary& binary, std::string_view owner);

/// Throws Error, with the cause, for bytes that are damaged or not made for `owner`.
Binary decode_binary(std::string_view bytes, std::string_view owner);

}  // namespace clpersona::mockicd::compiler
