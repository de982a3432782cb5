#pragma once

// Virtual memory.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace clpersona::os {

/// Zeroed, page-aligned memory that costs nothing until it is touched. Throws std::bad_alloc.
std::byte* reserve_pages(std::size_t size);
void release_pages(std::byte* pages, std::size_t size);

/// Zeroes a range of reserved memory, and returns the whole pages within it to the system.
void clear_pages(std::byte* start, std::size_t size);

/// Unprotects a pointer in a library's data that the linker made read-only. Throws Error.
void make_writable(void** pointer);

struct MappedRange {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
  bool is_writable = false;
};

/// The ordinary memory that this process can read, in order. Neighbours that are alike are joined.
/// Throws Error.
std::vector<MappedRange> readable_ranges();

/// Whether the number is a valid address in this process.
bool is_mapped_address(std::uint64_t number);

}  // namespace clpersona::os
