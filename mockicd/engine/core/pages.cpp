#include "mockicd/engine/core/pages.hpp"

#include <cstring>
#include <new>

#include "support/os/memory.hpp"

namespace clpersona::mockicd::engine {
namespace {

constexpr std::size_t large_size = std::size_t{1} << 20;
constexpr std::align_val_t alignment{128};

}  // namespace

Pages::Pages(std::uint64_t size) : size_(size) {
  if (size_ >= large_size) {
    start_ = os::reserve_pages(size_);
  } else {
    start_ = static_cast<std::byte*>(operator new(size_, alignment));
    std::memset(start_, 0, size_);
  }
}

Pages::~Pages() {
  if (size_ >= large_size) {
    os::release_pages(start_, size_);
  } else {
    operator delete(start_, alignment);
  }
}

void Pages::clear(std::size_t offset, std::size_t size) const {
  // Pages that were given back are slow to touch again.
  if (size >= 16 * large_size) return os::clear_pages(start_ + offset, size);
  std::memset(start_ + offset, 0, size);
}

}  // namespace clpersona::mockicd::engine
