#pragma once

#include <string>
#include <string_view>

namespace clpersona {

/// Returns the 16 bytes of XXH3-128, which are the same on every machine and in every release.
std::string hash_bytes(std::string_view content);

}  // namespace clpersona
