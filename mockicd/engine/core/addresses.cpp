#include "mockicd/engine/core/addresses.hpp"

#include <algorithm>
#include <map>

#include "mockicd/engine/core/batch.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// Samplers and offsets from the null pointer are below this.
constexpr std::uint64_t lowest_address = 0x10000;
constexpr std::uint64_t max_distance = std::uint64_t{1} << 40;
constexpr std::uint64_t buffer_alignment = 4096;
constexpr std::uint64_t end_of_32_bit_buffers = 0xC000'0000;

const std::byte* parent_of(const Allocation& allocation) {
  return allocation.parent != nullptr ? allocation.parent : allocation.host;
}

/// The top 16 bits are a hash, and never 0, so no host address is near.
std::uint64_t wide_address(const std::byte* parent) {
  const std::uint64_t host = reinterpret_cast<std::uintptr_t>(parent);
  const std::uint64_t tag = (host * 0x9E37'79B9'7F4A'7C15 >> 32) % 0x3FFF + 1;
  return tag << 48 | host * buffer_alignment % (std::uint64_t{1} << 47);
}

/// Spreads the buffers evenly over what a 32-bit device can address.
std::map<const std::byte*, std::uint64_t> narrow_addresses(
    const std::vector<Allocation>& allocations) {
  std::map<const std::byte*, std::uint64_t> sizes;
  for (const Allocation& allocation : allocations) {
    std::uint64_t& size = sizes[parent_of(allocation)];
    const std::uint64_t offset = allocation.host - parent_of(allocation);
    size = std::max(size, round_up(offset + allocation.size, buffer_alignment));
  }
  std::uint64_t used = lowest_address;
  for (const auto& [parent, size] : sizes) used += size;
  if (used > end_of_32_bit_buffers) {
    throw Unmodelled{"32-bit-address-space", "more than 3 GiB of arguments on a 32-bit device"};
  }
  const std::uint64_t gap =
      (end_of_32_bit_buffers - used) / (sizes.size() + 1) / buffer_alignment * buffer_alignment;
  std::map<const std::byte*, std::uint64_t> addresses;
  std::uint64_t next = lowest_address + gap;
  for (const Allocation& allocation : allocations) {
    const std::byte* parent = parent_of(allocation);
    if (addresses.try_emplace(parent, next).second) next += sizes[parent] + gap;
  }
  return addresses;
}

}  // namespace

AddressWindow AddressWindow::for_program_variables(std::uint32_t pointer_size) {
  constexpr const char* name = "program-scope variables";
  if (pointer_size == 4) return {name, end_of_32_bit_buffers, 0x2000'0000};
  return {name, std::uint64_t{0x4000} << 48, std::uint64_t{1} << 36};
}

AddressWindow AddressWindow::for_local_memory() {
  return {"local memory", 0xE000'0000, 0x800'0000};
}

AddressWindow AddressWindow::for_private_memory() {
  return {"private variables", 0xE800'0000, 0x1000'0000};
}

std::uint64_t AddressWindow::take(std::uint64_t size, std::uint64_t alignment) {
  constexpr std::uint32_t wide_gaps = 512;
  constexpr std::uint64_t min_alignment = 128;
  const std::uint64_t gap = ++count_ <= wide_gaps ? wide_gap_ : min_alignment;
  const std::uint64_t start =
      round_up(next_ + gap, std::clamp<std::uint64_t>(alignment, min_alignment, UINT32_MAX));
  if (start > end_ || size > end_ - start)
    throw Unmodelled{"address-space", std::string(name_) + " of this size"};
  next_ = start + size;
  return start;
}

std::vector<std::uint64_t> place_allocations(const std::vector<Allocation>& allocations,
                                             std::uint32_t pointer_size) {
  std::map<const std::byte*, std::uint64_t> narrow;
  if (pointer_size == 4) narrow = narrow_addresses(allocations);
  std::vector<std::uint64_t> addresses;
  for (const Allocation& allocation : allocations) {
    const std::byte* parent = parent_of(allocation);
    const std::uint64_t start = pointer_size == 4      ? narrow[parent]
                                : allocation.is_shared ? reinterpret_cast<std::uintptr_t>(parent)
                                                       : wide_address(parent);
    addresses.push_back(start + (allocation.host - parent));
  }
  return addresses;
}

AddressMap::AddressMap(const std::vector<Region>& regions) {
  for (std::uint32_t index = no_region + 1; index < regions.size(); ++index) {
    const Region& region = regions[index];
    entries_.push_back({region.address, index, index, region.address + region.size});
  }
  std::ranges::stable_sort(entries_, {}, &Entry::start);
  for (std::size_t index = 1; index < entries_.size(); ++index) {
    const Entry& before = entries_[index - 1];
    if (before.farthest_end < entries_[index].farthest_end) continue;
    entries_[index].farthest_end = before.farthest_end;
    entries_[index].farthest_region = before.farthest_region;
  }
}

std::uint32_t AddressMap::find(std::uint64_t address) const {
  if (address < lowest_address) return no_region;
  const auto after = std::ranges::upper_bound(entries_, address, {}, &Entry::start);
  std::uint64_t distance = max_distance;
  std::uint32_t nearest = no_region;
  if (after != entries_.begin()) {
    const Entry& before = *std::prev(after);
    if (address <= before.farthest_end) return before.farthest_region;
    if (address - before.farthest_end < distance) {
      distance = address - before.farthest_end;
      nearest = before.farthest_region;
    }
  }
  return after != entries_.end() && after->start - address < distance ? after->region : nearest;
}

}  // namespace clpersona::mockicd::engine
