#pragma once

// The memory of a launch. A pointer holds the index of its region, so each access has exact bounds.

#include "mockicd/engine/core/launch.hpp"

namespace clpersona::mockicd::engine {

/// The region of the null pointer, and of any address that belongs to no memory. It is empty.
inline constexpr std::uint32_t no_region = 0;

struct Region {
  bool contains(std::uint64_t start, std::uint64_t bytes) const {
    return bytes <= size && start - address <= size - bytes;
  }

  std::uint64_t address = 0;  ///< as the kernel sees it
  std::uint64_t size = 0;
  std::byte* host = nullptr;
  std::uint64_t lane_stride = 0;  ///< between work-items' copies of a private variable
  Space space = Space::none;
  bool is_writable = false;
  const Image* image = nullptr;
  std::string_view name;
  /// No work-item of this thread has written beyond it, so the rest need not be cleared.
  mutable std::uint64_t written_end = 0;
};

enum class Access : std::uint8_t { read, write, atomic_read, atomic_write };

}  // namespace clpersona::mockicd::engine
