#include "support/compression.hpp"

#include <zstd.h>

#include "support/error.hpp"

namespace clpersona {

std::string compress(std::string_view content) {
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(),
                                         ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) fail("cannot compress: {}", ZSTD_getErrorName(size));
  return frame.substr(0, size);
}

std::uint64_t unpacked_size(std::string_view frame) {
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size == ZSTD_CONTENTSIZE_UNKNOWN || size == ZSTD_CONTENTSIZE_ERROR)
    fail("compressed data is damaged");
  return size;
}

std::string decompress(std::string_view frame, std::size_t limit) {
  const std::uint64_t size = unpacked_size(frame);
  if (size > limit) fail("compressed data exceeds the limit of {} bytes", limit);
  std::string content(size, '\0');
  if (ZSTD_decompress(content.data(), content.size(), frame.data(), frame.size()) != size) {
    fail("compressed data is damaged");
  }
  return content;
}

}  // namespace clpersona
