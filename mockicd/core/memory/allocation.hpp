#pragma once

#include <vector>

#include "mockicd/core/device.hpp"

namespace clpersona::mockicd {

/// One allocation's share of the devices' global memory.
class Charge {
 public:
  explicit Charge(std::uint64_t size) : size_(size) {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge();

  /// Whether this driver finds out at creation that memory has run out, and not at first use.
  static bool is_due_at_creation(const Device& device);

  /// Counts the allocation against the device, once. Meets Rule::memory_exhausted.
  void place_on(Device& device) {
    if (devices_.empty() || devices_.front() != &device) add(device.root());
  }

 private:
  void add(Device& root);

  std::uint64_t size_;
  std::vector<Device*> devices_;
};

}  // namespace clpersona::mockicd
