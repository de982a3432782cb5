#include "support/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clpersona {

std::string hash_bytes(std::string_view content) {
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits(content.data(), content.size()));
  return {reinterpret_cast<const char*>(digest.digest), sizeof digest.digest};
}

}  // namespace clpersona
