#include "mockicd/core/memory/shared_memory.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"
#include "mockicd/core/memory/region.hpp"

namespace clpersona::mockicd {
namespace {

/// The application reads this memory directly, so poison must be written at once and costs RAM.
constexpr std::size_t max_poisoned_bytes = std::size_t{16} << 20;

std::byte* aligned_up(std::byte* address, std::size_t alignment) {
  return address + (alignment - reinterpret_cast<std::uintptr_t>(address) % alignment) % alignment;
}

}  // namespace

SharedAllocation::SharedAllocation(std::size_t initial_size, std::size_t alignment, bool poisoned)
    : size(initial_size),
      storage(saturating_add(size, alignment), zeros),
      start(aligned_up(storage.view(0, size + alignment), alignment)),
      device_allocation(size) {
  if (poisoned) repeat_pattern(start, std::min(size, max_poisoned_bytes), poison);
}

SharedAllocation& allocate_shared(DeferredErrorSlot& deferred, Context& context, Device* device,
                                  std::size_t size, std::size_t alignment) {
  const auto allocation = std::make_shared<SharedAllocation>(
      size, std::max(alignment, sizeof(cl_long16)), context.device().poisons_fresh_memory());
  if (device != nullptr) allocation->device_allocation.allocate_on(*device, deferred);
  if (deferred) throw Rejection(deferred->rejection);
  context.shared_allocations[reinterpret_cast<std::uintptr_t>(allocation->start)] = allocation;
  allocation->generation = Runtime::get().live_counts.add(LiveCounts::shared_memory);
  return *allocation;
}

void free_shared(Context& context, std::string_view name, const void* start) {
  const auto freed = context.shared_allocations.extract(reinterpret_cast<std::uintptr_t>(start));
  if (!freed) {
    reject("not-an-allocation", CL_INVALID_VALUE,
           "{} is not the start of a live allocation of this context", name);
  }
  Runtime::get().live_counts.remove(LiveCounts::shared_memory, freed.mapped()->generation);
}

std::shared_ptr<SharedAllocation> find_shared_allocation(const Context& context,
                                                         const void* address) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const auto next = context.shared_allocations.upper_bound(number);
  if (next == context.shared_allocations.begin()) return nullptr;
  const auto& [start, allocation] = *std::prev(next);
  return number == start || number - start < allocation->size ? allocation : nullptr;
}

}  // namespace clpersona::mockicd
