#include "mockicd/engine/core/batch.hpp"

#include <algorithm>

#include "mockicd/engine/core/addresses.hpp"
#include "mockicd/engine/core/race_detector.hpp"
#include "mockicd/engine/core/report.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

std::string refusal(const Region& region, std::uint64_t address, std::uint64_t size, Access kind) {
  constexpr const char* verbs[] = {"reads", "writes", "atomically reads", "atomically changes"};
  const std::string action =
      format("{} {} byte{}", verbs[static_cast<std::size_t>(kind)], size, size == 1 ? "" : "s");
  constexpr std::uint64_t max_null_offset = std::uint64_t{1} << 31;
  if (region.space == Space::none && address < max_null_offset) {
    return format("{} out of bounds, at offset {} from a null pointer", action, address);
  }
  if (region.space == Space::none) {
    return format("{} out of bounds, at an address that belongs to no memory of this launch",
                  action);
  }
  const auto offset = static_cast<std::int64_t>(address - region.address);
  if (region.contains(address, size)) {
    return format("{} at offset {} of {}, which is read-only", action, offset, region.name);
  }
  return format("{} out of bounds, at offset {} of {}, which has {} bytes", action, offset,
                region.name, region.size);
}

/// A buffer may be one of many in a page, so the page before it counts as one of its own.
bool leaves_pages(const Launch& launch, const Region& region, std::uint64_t address) {
  if (launch.page_size == 0 || region.space != Space::global) return false;
  const auto allocation = std::ranges::find(launch.allocations, region.host, &Allocation::host);
  if (allocation == launch.allocations.end() || allocation->image) return false;
  const std::uint64_t origin = allocation->parent != nullptr ? region.host - allocation->parent : 0;
  const std::uint64_t end = std::max(allocation->parent_size, origin + region.size);
  return address - region.address + origin + launch.page_size >=
         round_up(end, launch.page_size) + launch.page_size;
}

}  // namespace

Extent WorkGroup::local_id(std::uint32_t item) const {
  return {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
}

Extent WorkGroup::global_id(std::uint32_t item) const {
  Extent ids = local_id(item);
  for (std::size_t axis = 0; axis < ids.size(); ++axis) {
    ids[axis] += launch.offset[axis] + id[axis] * launch.local_size[axis];
  }
  return ids;
}

bool WorkGroup::print(std::string_view text) const { return report.print(*this, text); }

std::byte* Batch::access(const Step& step, std::uint32_t lane, const Region& region,
                         std::uint64_t address, std::uint64_t size, Access kind) const {
  const bool writes = kind == Access::write || kind == Access::atomic_write;
  if (group->settings.pointer_size == 4) address &= UINT32_MAX;
  if (!region.contains(address, size) || (writes && !region.is_writable)) {
    const auto message = [&] { return refusal(region, address, size, kind); };
    const bool faults = leaves_pages(group->launch, region, address);
    report(step, lane, faults ? Problem::page_fault : out_of_bounds(writes), region.name,
           std::cref(message));
    return nullptr;
  }
  const std::uint64_t offset = address - region.address;
  if (writes) region.written_end = std::max(region.written_end, offset + size);
  count_bytes(size);
  if (group->races != nullptr && (region.space == Space::global || region.space == Space::local)) {
    group->races->note_access(*this, step, lane, region, offset, size, kind);
  }
  return region.host + (first_private + lane) * region.lane_stride + offset;
}

void Batch::report(const Step& step, std::uint32_t lane, Problem problem, std::string_view subject,
                   const std::function<std::string()>& message) const {
  group->report.add(*group, first_item + lane, step.location, problem, subject, message);
}

void Batch::note_poll(std::uint64_t address, bool changed_memory) {
  const bool is_repeated = std::ranges::count(polled_addresses, address) != 0;
  if (!is_repeated) {
    std::shift_right(polled_addresses.begin(), polled_addresses.end(), 1);
    polled_addresses.front() = address;
  }
  idle_polls = is_repeated && !changed_memory ? idle_polls + 1 : 0;
  ++polls;
}

}  // namespace clpersona::mockicd::engine
