#pragma once

#include <vector>

#include "mockicd/core/device.hpp"

namespace clpersona::mockicd {

/// One allocation's share of the devices' global memory.
class DeviceAllocation {
 public:
  explicit DeviceAllocation(std::uint64_t size) : size_(size) {}
  DeviceAllocation(const DeviceAllocation&) = delete;
  DeviceAllocation& operator=(const DeviceAllocation&) = delete;
  ~DeviceAllocation();

  /// Whether this driver finds out at creation that memory has run out, and not at first use.
  static bool happens_at_creation(const Device& device);

  /// Counts the allocation against the device, once. Meets Rule::memory_exhausted.
  void allocate_on(Device& device) {
    if (devices_.empty() || devices_.front() != &device) add(device.root());
  }

 private:
  void add(Device& root);

  std::uint64_t size_;
  std::vector<Device*> devices_;
};

}  // namespace clpersona::mockicd
