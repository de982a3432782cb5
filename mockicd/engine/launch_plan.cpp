#include "mockicd/engine/launch_plan.hpp"

#include <algorithm>

#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

constexpr std::uint64_t max_group_items = 1 << 16;
constexpr std::uint64_t max_group_frame_bytes = 1 << 30;
/// Enough for an atomic operation on any type.
constexpr std::uint64_t variable_alignment = 16;
constexpr std::uint64_t cache_line = 64;

}  // namespace

LaunchPlan::LaunchPlan(const LinkedCode& code, const Kernel& translated, const Launch& given,
                       const Settings& device_settings)
    : kernel(translated),
      launch(given),
      settings(device_settings),
      regions(code.regions),
      constants(kernel.literals) {
  for (const KernelVariable& variable : kernel.variables) {
    add_group_region(variable.name, variable.space, variable.address, variable.size);
  }
  const std::vector<Pointer> pointers = add_arguments();
  addresses.emplace(regions);
  for (const auto& [place, field] : kernel.fields)
    constants.emplace_back(place, value_of(field, pointers));
  // Frames that are an even number of lines apart would compete for a few sets of the cache.
  if (frame_bytes != 0 && frame_bytes % (2 * cache_line) == 0) frame_bytes += cache_line;
  for (Region& region : regions) {
    if (region.space == Space::private_memory) region.lane_stride = frame_bytes;
  }
  count_groups();
  if (frame_bytes * max_items > max_group_frame_bytes) {
    throw Unmodelled{"private-memory-size", "more than 1 GiB of private memory in a work-group"};
  }
  choose_batch_lanes();
}

void LaunchPlan::count_groups() {
  std::uint64_t items = 1;
  for (std::size_t axis = 0; axis < group_counts.size(); ++axis) {
    const std::uint64_t local = launch.local_size[axis];
    const std::uint64_t global = launch.global_size[axis];
    if (local == 0 || local > max_group_items / items) {
      throw Unmodelled{"work-group-size",
                       format("a work-group of 0 or more than {} work-items", max_group_items)};
    }
    items *= local;
    group_counts[axis] = global / local + (global % local != 0 ? 1 : 0);
    if (group_count != 0 && group_counts[axis] > INT64_MAX / group_count) {
      throw Unmodelled{"work-group-count", "more than 2^63 work-groups"};
    }
    group_count *= group_counts[axis];
  }
  max_items = static_cast<std::uint32_t>(items);
}

/// Wide batches are fast, but they also keep different sub-groups in step, which no device does. A
/// kernel that may rely on that gets no more than its device gives.
void LaunchPlan::choose_batch_lanes() {
  constexpr std::uint64_t max_batch_frame_bytes = 16 << 20;
  const KernelNeeds& needs = kernel.needs;
  const std::uint32_t sub_group =
      launch.sub_group_size != 0 || !needs.gathers_sub_groups ? launch.sub_group_size : max_items;
  if (needs.gathers_sub_groups && std::min(sub_group, max_items) > max_lanes) {
    throw Unmodelled{"sub-group-size", format("sub-groups of more than {} work-items", max_lanes)};
  }
  const std::uint32_t narrowest = std::clamp<std::uint32_t>(sub_group, 1, max_lanes);
  if (settings.is_strict && (needs.has_volatile_access || local_bytes != 0)) {
    batch_lanes = needs.gathers_sub_groups ? narrowest : 1;
  } else if (needs.has_volatile_access || frame_bytes * max_lanes > max_batch_frame_bytes) {
    batch_lanes = narrowest;
  } else {
    // Of lanes that compete in a loop of compare-exchanges, each round lets only one through.
    const std::uint32_t widest = needs.compares_and_exchanges ? chunk_lanes : max_lanes;
    batch_lanes = std::max(widest / narrowest, 1U) * narrowest;
  }
  batch_lanes = std::min(batch_lanes, max_items);
}

LaunchPlan::Pointer LaunchPlan::add_region(const Region& region) {
  regions.push_back(region);
  return {region.address, static_cast<std::uint32_t>(regions.size() - 1)};
}

LaunchPlan::Pointer LaunchPlan::add_group_region(std::string_view name, Space space,
                                                 std::uint64_t address, std::uint64_t size) {
  std::uint64_t& used = space == Space::local ? local_bytes : frame_bytes;
  group_regions.emplace_back(regions.size(), used);
  used += round_up(size, variable_alignment);
  return add_region(
      {.address = address, .size = size, .space = space, .is_writable = true, .name = name});
}

std::vector<LaunchPlan::Pointer> LaunchPlan::add_arguments() {
  const auto starts = place_allocations(launch.allocations, settings.pointer_size);
  std::vector<Pointer> allocations;
  for (const Allocation& allocation : launch.allocations) {
    allocations.push_back(add_region({.address = starts[allocations.size()],
                                      .size = allocation.size,
                                      .host = allocation.host,
                                      .space = Space::global,
                                      .is_writable = allocation.is_writable,
                                      .image = allocation.image ? &*allocation.image : nullptr,
                                      .name = allocation.name}));
  }
  AddressWindow local_window = kernel.local_window;
  AddressWindow private_window = kernel.private_window;
  std::vector<Pointer> pointers;
  for (const Argument& argument : launch.arguments) {
    Pointer& pointer = pointers.emplace_back(Pointer{argument.number});
    if (argument.kind == Argument::Kind::memory) {
      pointer = allocations.at(argument.allocation);
      pointer.address += argument.number;
    } else if (argument.kind == Argument::Kind::local) {
      pointer = add_group_region(argument.name, Space::local, local_window.take(argument.number, 1),
                                 argument.number);
    } else if (argument.kind == Argument::Kind::value) {
      std::string& copy = argument_copies_.emplace_back(argument.bytes);
      pointer = add_region({.address = private_window.take(copy.size(), 1),
                            .size = copy.size(),
                            .host = reinterpret_cast<std::byte*>(copy.data()),
                            .space = Space::constant,
                            .name = argument.name});
    }
  }
  return pointers;
}

std::uint64_t LaunchPlan::value_of(const code::Field& field,
                                   const std::vector<Pointer>& pointers) const {
  using enum code::Field::Kind;
  if (field.argument >= pointers.size())
    throw Unmodelled{"missing-arguments", "a kernel with more parameters than arguments"};
  if (field.kind == address) return pointers[field.argument].address;
  if (field.kind == region) return pointers[field.argument].region;
  const Argument& argument = launch.arguments[field.argument];
  if (argument.kind != Argument::Kind::value) {
    return field.kind == bytes ? pointers[field.argument].address : pointers[field.argument].region;
  }
  // Some drivers accept an argument that is too short.
  std::uint64_t value = 0;
  if (field.offset < argument.bytes.size()) {
    argument.bytes.copy(reinterpret_cast<char*>(&value),
                        std::min<std::size_t>(field.size, sizeof value), field.offset);
  }
  return field.kind == bytes ? value : addresses->find(value);
}

}  // namespace clpersona::mockicd::engine
