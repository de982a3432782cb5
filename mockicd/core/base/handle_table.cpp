#include "mockicd/core/base/handle_table.hpp"

#include <utility>

#include "mockicd/core/base/rejection.hpp"
#include "support/os/memory.hpp"

namespace clpersona::mockicd {

HandleSlot* HandleTable::allocate() {
  if (free_count_ > quarantine) {
    --free_count_;
    return first_ + std::exchange(oldest_free_, first_[oldest_free_].next_free);
  }
  if (used_ == capacity)
    reject("too-many-objects", CL_OUT_OF_HOST_MEMORY, "more than {} objects are alive", capacity);
  if (first_ == nullptr) {
    first_ = reinterpret_cast<HandleSlot*>(os::reserve_pages(capacity * sizeof(HandleSlot)));
  }
  const std::size_t index = used_.load(std::memory_order_relaxed);
  used_.store(index + 1, std::memory_order_release);
  return first_ + index;
}

void HandleTable::free(HandleSlot* slot) {
  slot->object = nullptr;
  const auto index = static_cast<std::uint32_t>(slot - first_);
  (free_count_++ == 0 ? oldest_free_ : first_[newest_free_].next_free) = index;
  newest_free_ = index;
}

}  // namespace clpersona::mockicd
