#pragma once

// What a launch does: nothing, a test's host function, the recorded results, or a real driver.

#include "mockicd/core/memory/memory.hpp"
#include "mockicd/core/memory/shared_memory.hpp"
#include "mockicd/core/sampler.hpp"
#include "mockicd/program/range.hpp"

namespace clpersona::mockicd::executor {

/// An argument as plain data, good while its launch lives, and with no lock held.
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

  /// The arguments, with their memory up to date, and then what clSetKernelExecInfo named.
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

/// What is kept between the launches of one build.
struct ProgramState {
  std::string history;  ///< see persona::LaunchKey
  std::shared_ptr<class DriverProgram> on_driver;
};

/// Gives the launch's status. It runs with no lock held.
using StandIn = std::function<cl_int(const NDRange& range, std::span<const Operand> arguments)>;

/// By kernel name.
std::map<std::string, StandIn, std::less<>>& stand_ins();

bool has_work(const KernelOnDevice& kernel);

/// As a command's work. It lets go of the lock.
void run(const Launch& launch);

}  // namespace clpersona::mockicd::executor
