#include "mockicd/core/memory/allocation.hpp"

#include <algorithm>

#include "mockicd/core/conduct.hpp"
#include "mockicd/core/memory/region.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {

DeviceAllocation::~DeviceAllocation() {
  for (Device* device : devices_) device->memory_in_use -= size_;
}

bool DeviceAllocation::happens_at_creation(const Device& device) {
  const Outcome* known = device.known_outcome(Rule::memory_exhausted);
  return !device.strict && known != nullptr && known->kind == Outcome::Kind::rejected &&
         known->stage == Outcome::Stage::call;
}

void DeviceAllocation::add(Device& root, DeferredErrorSlot& deferred) {
  if (std::ranges::count(devices_, &root) != 0) return;
  if (saturating_add(root.memory_in_use, size_) > root.global_memory) {
    Outcome outcome = outcome_of(Rule::memory_exhausted, root);
    if (outcome.stage == Outcome::Stage::first_use) outcome.stage = Outcome::Stage::call;
    const std::string wanted = byte_size(size_);
    const std::string in_use = byte_size(root.memory_in_use);
    const std::string limit = byte_size(root.global_memory);
    apply_outcome(
        outcome, Rule::memory_exhausted,
        RuleContext(root, &deferred)
            .resting_on(limit_guesses(
                root, {{CL_DEVICE_GLOBAL_MEM_SIZE, saturating_add(root.memory_in_use, size_)}})),
        "{} in addition to the {} in use exceeds CL_DEVICE_GLOBAL_MEM_SIZE ({})",
        fmt::make_format_args(wanted, in_use, limit));
    if (deferred) return;
  }
  devices_.push_back(&root);
  root.memory_in_use += size_;
}

}  // namespace clpersona::mockicd
