#pragma once

// The race detector's record of who last used each part of memory. It goes by the host's addresses,
// so regions that overlap share their records.

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "mockicd/engine/core/region.hpp"

namespace clpersona::mockicd::engine {

struct PastAccess {
  bool exists() const { return time != 0; }
  Access kind() const { return static_cast<Access>(kind_bits); }

  std::uint32_t group = 0;
  std::uint32_t item = 0;
  std::uint64_t time : 40 = 0;
  std::uint64_t line : 21 = 0;
  std::uint64_t kind_bits : 2 = 0;
  /// Several work-items wrote this same value, so each of them may read it.
  std::uint64_t is_unanimous : 1 = 0;
};

/// The history of a word, or of a byte in a page where parts of words have been accessed.
struct ShadowCell {
  PastAccess write;
  /// Reads and atomic operations. With two, one is not the next writer's own.
  std::array<PastAccess, 2> shared;
};

class ShadowMemory {
 public:
  /// Calls `visit(cell, distance from start, size of the cell)` for each cell of these bytes.
  template <class Visit>
  void for_each_cell(const std::byte* start, std::uint64_t size, const Visit& visit) {
    const auto address = reinterpret_cast<std::uintptr_t>(start);
    const bool needs_bytes = (address | size) % word_size != 0;
    for (std::uint64_t done = 0; done < size;) {
      Page& page = page_at((address + done) / page_size, needs_bytes);
      const std::uint64_t cell_size = page.size() == page_size ? 1 : word_size;
      const std::uint64_t offset = (address + done) % page_size;
      const std::uint64_t end = std::min(size, done + page_size - offset);
      for (ShadowCell* cell = &page[offset / cell_size]; done < end; done += cell_size) {
        visit(*cell++, done, cell_size);
      }
    }
  }

  void clear() {
    pages_.clear();
    recent_ = {};
    cell_count_ = 0;
  }

 private:
  using Page = std::vector<ShadowCell>;

  static constexpr std::uint64_t word_size = 4;
  static constexpr std::uint64_t page_size = 256;
  /// Beyond this, the history starts again, and a race with a forgotten access is missed.
  static constexpr std::size_t max_cells = (std::size_t{128} << 20) / sizeof(ShadowCell);

  Page& page_at(std::uint64_t number, bool needs_bytes) {
    if (cell_count_ > max_cells) clear();
    auto& [recent_number, page] = recent_[number % recent_.size()];
    if (page == nullptr || recent_number != number) {
      recent_number = number;
      page = &pages_[number];
    }
    if (page->empty()) {
      page->resize(page_size / word_size);
      cell_count_ += page->size();
    }
    if (needs_bytes && page->size() != page_size) {
      Page bytes(page_size);
      for (std::size_t index = 0; index < page_size; ++index) {
        bytes[index] = (*page)[index / word_size];
      }
      cell_count_ += page_size - page->size();
      *page = std::move(bytes);
    }
    return *page;
  }

  std::unordered_map<std::uint64_t, Page> pages_;
  std::array<std::pair<std::uint64_t, Page*>, 61> recent_{};
  std::size_t cell_count_ = 0;
};

}  // namespace clpersona::mockicd::engine
