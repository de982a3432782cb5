#pragma once

// The serialised form of units, which CL_PROGRAM_BINARIES returns and the cache stores.

#include "mockicd/compiler/unit.hpp"

namespace clpersona::mockicd::compiler {

/// Must change if the layout of a binary does. Applications keep binaries, so avoid that.
inline constexpr std::string_view binary_magic = "clpersona binary 1\n";

struct Binary {
  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  std::string key;  ///< into the profile's recorded programs; empty if the profile has none
  Units units;
  /// Only in cache entries: the paths at which a new file could shadow an included one.
  std::vector<IncludedFile> shadowing_paths;
  /// Only in cache entries: the unit's lowered code, whose encoding may change with any build.
  std::string code;
};

/// `owner` says who may load the binary: a device's fingerprint, or a cache entry's key.
std::string encode_binary(const Binary& binary, std::string_view owner);

/// Throws Error if the bytes are damaged or were encoded for a different `owner`.
Binary decode_binary(std::string_view bytes, std::string_view owner);

}  // namespace clpersona::mockicd::compiler
