#pragma once

// A kernel launch, as executors see it.

#include "mockicd/compiler/failure.hpp"
#include "mockicd/core/memory/memory.hpp"
#include "mockicd/core/memory/shared_memory.hpp"
#include "mockicd/core/sampler.hpp"
#include "mockicd/program/range.hpp"

namespace clpersona::mockicd::executor {

/// What would let a launch run.
enum class Remedy : std::uint8_t {
  none,       ///< the program is at fault, or the message has advice of its own
  recording,  ///< only the real device can run it
  engine,     ///< it is a limit of the driver that executes kernels
  driver,     ///< it is a limit of the engine
};

/// Fails a launch that the real device would accept, and the executor cannot run.
[[noreturn]] void cannot_run(std::string_view cause, Remedy remedy, const std::string& message);
[[noreturn]] void cannot_run_built_in(const std::string& kernel);
[[noreturn]] void cannot_prepare(const std::string& kernel, const compiler::Failure& failure);

/// A kernel argument as plain data. It is valid while its launch lives, and needs no lock.
struct Operand {
  /// Fails for a pipe, a device queue, or an image that is not of the parameter's type.
  void check_can_be_passed() const;

  /// Whether neither the object's flags nor the parameter's type forbid it.
  bool may_be_written() const;

  const persona::Parameter* parameter = nullptr;  ///< null for memory reached through pointers
  std::string value;
  std::size_t local_bytes = 0;
  SamplerState sampler;
  /// Of a buffer or an image; for a pointer, from there to the end of its allocation.
  std::span<std::byte> bytes;
  /// The parent buffer or the allocation. Empty for a pointer to the application's own memory.
  std::span<std::byte> whole;
  bool is_pointer = false;
  bool is_read_only = false;     ///< it has CL_MEM_READ_ONLY
  bool is_host_pointer = false;  ///< `bytes` are the application's own, from CL_MEM_USE_HOST_PTR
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

  // Around the work, for the arguments that have a HostCopyWatch.
  void before_work(std::span<const Operand> operands) const;
  void after_work(std::span<const Operand> operands) const;

  Context& context() const { return *program_->context; }

  const KernelOnDevice kernel;
  const NDRange range;
  const char* const function = Call::current().function();  ///< that enqueued it
  const std::set<cl_kernel_exec_info> indirect_access;

 private:
  struct Bound {
    HostCopyWatch* watch() const { return memory ? memory->host_copy_watch() : nullptr; }

    Operand operand;
    Ref<Memory> memory;
    std::shared_ptr<SharedAllocation> allocation;
  };

  void bind_pointer(Bound& bound, void* pointer) const;

  Ref<Program> program_;
  std::vector<Bound> bound_;
};

}  // namespace clpersona::mockicd::executor
