#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clpersona {

/// Returns one zstd frame.
std::string compress(std::string_view content);

/// The size that the frame declares, which decompress() holds it to. Throws Error if it has none.
std::uint64_t unpacked_size(std::string_view frame);

/// Throws Error if the frame is damaged, or expands to more than `limit` bytes.
std::string decompress(std::string_view frame, std::size_t limit);

}  // namespace clpersona
