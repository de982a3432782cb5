#pragma once

// The serialised form of units, which CL_PROGRAM_BINARIES returns and the cache stores.

#include "mockicd/compiler/unit.hpp"

namespace clpersona::mockicd::compiler {

/// Must change whenever the layout of a binary, or the unit compiled from a source, changes.
inline constexpr std::string_view binary_magic = "clpersona binary 1\n";

struct Binary {
  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  std::string key;  ///< into the profile's recorded programs; empty if the profile has none
  Units units;
  /// Only in cache entries: the paths at which a new file could shadow an included one.
  std::vector<IncludedFile> shadowing_paths;
};

/// `owner` says who may load the binary: a device's fingerprint, or a cache entry's key.
std::string encode_binary(const Binary& binary, std::string_view owner);

/// Throws Error if the bytes are damaged or were encoded for a different `owner`.
Binary decode_binary(std::string_view bytes, std::string_view owner);

}  // namespace clpersona::mockicd::compiler
