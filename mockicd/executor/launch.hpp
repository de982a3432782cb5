#pragma once

// A kernel launch, as executors see it.

#include "mockicd/core/memory/memory.hpp"
#include "mockicd/core/memory/shared_memory.hpp"
#include "mockicd/core/sampler.hpp"
#include "mockicd/program/range.hpp"

namespace clpersona::mockicd::executor {

/// A kernel argument as plain data. It is valid while its launch lives, and needs no lock.
struct Operand {
  const persona::Parameter* parameter = nullptr;  ///< null for memory reached through pointers
  std::string value;
  std::size_t local_bytes = 0;
  SamplerState sampler;
  /// Of a buffer or an image; for a pointer, from there to the end of its allocation.
  std::span<std::byte> bytes;
  /// The parent buffer or the allocation. Empty for a pointer to the application's own memory.
  std::span<std::byte> whole;
  bool is_pointer = false;
  const ImageShape* image = nullptr;
  cl_mem_object_type type = 0;
};

/// A kernel with its arguments as they were at the enqueue.
class Launch {
 public:
  Launch(Kernel& kernel_object, const KernelOnDevice& on, const NDRange& initial_range);

  /// The arguments, with their memory up to date, followed by the pointers from
  /// clSetKernelExecInfo.
  std::vector<Operand> operands() const;

  const KernelOnDevice kernel;
  const NDRange range;

 private:
  struct Bound {
    Operand operand;
    Ref<Memory> memory;
    std::shared_ptr<SharedAllocation> allocation;
  };

  void bind_pointer(Bound& bound, void* pointer) const;

  Ref<Program> program_;
  std::vector<Bound> bound_;
};

}  // namespace clpersona::mockicd::executor
