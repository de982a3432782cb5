#pragma once

// The addresses that kernels see. They are far apart, so an address tells which region it came from
// even when it is out of bounds.

#include "mockicd/engine/core/region.hpp"

namespace clpersona::mockicd::engine {

constexpr std::uint64_t round_up(std::uint64_t size, std::uint64_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

/// Hands out the addresses of one kind of memory.
class AddressWindow {
 public:
  static AddressWindow for_program_variables(std::uint32_t pointer_size);
  // These fit into 32 bits on every device, as AMD's pointers to them must.
  static AddressWindow for_local_memory();
  static AddressWindow for_private_memory();

  /// Throws Unmodelled if the window is full.
  std::uint64_t take(std::uint64_t size, std::uint64_t alignment);

 private:
  AddressWindow(const char* name, std::uint64_t start, std::uint64_t size)
      : name_(name), next_(start), end_(start + size), wide_gap_(size / 2048) {}

  const char* name_;
  std::uint64_t next_;
  std::uint64_t end_;
  std::uint64_t wide_gap_;
  std::uint32_t count_ = 0;
};

/// An address for each allocation. On a 64-bit device it is the same in every launch, so a kernel
/// can store a pointer for a later one. Throws Unmodelled.
std::vector<std::uint64_t> place_allocations(const std::vector<Allocation>& allocations,
                                             std::uint32_t pointer_size);

/// Finds the region of a pointer that has been an integer, or has been in memory.
class AddressMap {
 public:
  explicit AddressMap(const std::vector<Region>& regions);

  /// The region that holds the address, or else the nearest. no_region if none is near.
  std::uint32_t find(std::uint64_t address) const;

 private:
  struct Entry {
    std::uint64_t start;
    std::uint32_t region;
    /// Of this entry and those before it, the one that ends last. Sub-buffers overlap.
    std::uint32_t farthest_region;
    std::uint64_t farthest_end;
  };

  std::vector<Entry> entries_;
};

}  // namespace clpersona::mockicd::engine
