#pragma once

// The keys in recordings of the first release. They cover the contents of included files, but not
// which file has which contents.

#include <set>

#include "persona/exchange/program_key.hpp"

namespace clpersona::persona {

struct UnversionedKey {
  std::string key;
  std::set<std::string> file_hashes;  ///< of the included files that it covers
};

/// Throws Error if a file cannot be read.
UnversionedKey unversioned_source_key(BuildStep step, std::string_view text,
                                      std::string_view options,
                                      const std::vector<EmbeddedHeader>& headers);

std::string unversioned_link_key(const std::vector<std::string>& input_keys,
                                 std::string_view options);

}  // namespace clpersona::persona
