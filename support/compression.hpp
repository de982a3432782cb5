#pragma once

#include <string>
#include <string_view>

namespace clpersona {

/// One zstd frame.
std::string compress(std::string_view content);

/// Throws Error for a damaged frame, or one that holds more than `limit`.
std::string decompress(std::string_view frame, std::size_t limit);

}  // namespace clpersona
