#pragma once

// Memory that the application addresses by pointer: SVM, and Intel's unified shared memory.

#include "mockicd/core/context.hpp"
#include "mockicd/core/memory/allocation.hpp"
#include "mockicd/core/memory/storage.hpp"

namespace clpersona::mockicd {

struct SharedAllocation {
  SharedAllocation(std::size_t initial_size, std::size_t alignment, bool poisoned);
  SharedAllocation(const SharedAllocation&) = delete;
  SharedAllocation& operator=(const SharedAllocation&) = delete;

  const std::size_t size;
  Storage storage;
  std::byte* const start;
  DeviceAllocation device_allocation;
  cl_uint unified_type = 0;  ///< CL_MEM_TYPE_*_INTEL; 0 for SVM
  cl_bitfield flags = 0;
  Ref<Device> device;
  LiveCounts::Generation generation = 0;
};

/// It counts against the global memory of `device`, unless that is null. A deferred error is thrown
/// at once, because no later call could return it.
SharedAllocation& allocate_shared(DeferredErrorSlot& deferred, Context& context, Device* device,
                                  std::size_t size, std::size_t alignment);

/// Rejects a pointer that is not the start of an allocation; `name` is that of the argument. A
/// pending command that uses the memory keeps it alive.
void free_shared(Context& context, std::string_view name, const void* start);

/// The allocation that holds this address, if any.
std::shared_ptr<SharedAllocation> find_shared_allocation(const Context& context,
                                                         const void* address);

}  // namespace clpersona::mockicd
