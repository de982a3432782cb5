#pragma once

#include <string>
#include <string_view>

namespace clpersona {

/// Returns one zstd frame.
std::string compress(std::string_view content);

/// Throws Error if the frame is damaged, or expands to more than `limit` bytes.
std::string decompress(std::string_view frame, std::size_t limit);

}  // namespace clpersona
