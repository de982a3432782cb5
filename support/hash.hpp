#pragma once

#include <string>
#include <string_view>

namespace clpersona {

/// The 16 bytes of XXH3-128. The same on every machine and in every release.
std::string hash_bytes(std::string_view content);

}  // namespace clpersona
