#pragma once

// What a probe works with: one device of a real driver, inside a worker. The makers return valid
// objects, which are released after the probe. Where one fails or crashes the driver, the probe
// does not apply and records nothing.

#include <deque>

#include "persona/model/conduct.hpp"
#include "recorder/record.hpp"
#include "support/opencl/icd.hpp"

namespace clpersona::recorder {

/// Ends a probe that has nothing to record on this device.
struct NotApplicable {};

inline void require(bool condition) {
  if (!condition) throw NotApplicable{};
}

/// What outlives one probe.
struct Site {
  const Settings& settings;
  const DriverPlatform& driver;
  const persona::Platform& platform;
  /// The answers, and the facts that earlier probes found.
  const persona::Device& recorded;
  cl_device_id device;
  cl_context context = nullptr;
  cl_program common_program = nullptr;
  /// Tells the parent whether a crash now would be the probe's result.
  std::function<void(bool)> set_decisive;
  std::function<void(const std::string&, const persona::Fact::Value&)> note_compiler_fact;
};

class ProbeContext {
 public:
  /// The size of buffer(). Not round, so that a small overrun stays inside the allocation.
  static constexpr std::size_t buffer_size = 4000;

  explicit ProbeContext(Site& site);
  ProbeContext(const ProbeContext&) = delete;
  ProbeContext& operator=(const ProbeContext&) = delete;

  const cl_icd_dispatch& cl;
  const Settings& settings;
  const persona::Platform& platform;
  const persona::Device& recorded;
  cl_platform_id platform_id;
  cl_device_id device;
  /// For errcode_ret; see made().
  cl_int code = CL_SUCCESS;

  std::uint64_t number(cl_uint device_query) const { return recorded.info.number(device_query); }
  /// The device's, as 120 for OpenCL 1.2.
  int version() const;
  bool has_extension(std::string_view name) const;

  /// Shared by the probes of one worker.
  cl_context context();
  cl_program& common_program() { return site_.common_program; }
  cl_context new_context();
  /// In order, and this probe's own.
  cl_command_queue queue();
  cl_command_queue new_queue(cl_command_queue_properties properties);
  cl_mem buffer(cl_mem_flags flags = CL_MEM_READ_WRITE, std::size_t size = buffer_size);
  cl_event user_event(cl_context owner = nullptr);
  /// 1 MiB of zeroed, page-aligned host memory.
  std::byte* host();

  /// For the event of the command under test, which settle() waits for.
  cl_event* event() { return &events_.emplace_back(); }

  /// For a call that was given &code: keeps the object for release, and gives the code.
  template <class Handle>
  cl_int made(Handle handle) {
    if (code != CL_SUCCESS || handle == nullptr) return code;
    afterwards([this, handle] { release(handle); });
    return CL_SUCCESS;
  }

  /// Runs `make`, which returns a handle and is given &code, as preparation.
  template <class Make>
  auto prepared(const Make& make) {
    decltype(make()) handle = nullptr;
    prepare([&] { return made(handle = make()); });
    require(handle != nullptr);
    return handle;
  }

  /// What a clGet*Info function says of an object, as preparation.
  template <class Value, class Function, class Handle>
  Value info(Function function, Handle handle, cl_uint id) {
    Value value{};
    prepare([&] { return function(handle, id, sizeof value, &value, nullptr); });
    return value;
  }

  /// Calls that must succeed for the probe to apply. A crash in them is not its result.
  void prepare(const std::function<cl_int()>& calls);

  /// Waits for what was enqueued. A command that failed gives a rejection at completion.
  persona::Outcome settle(persona::Outcome of_call);

  /// Adds to the profile's "compiler" section, at once: a later crash does not undo it.
  void note(const std::string& name, const persona::Fact::Value& value) const {
    site_.note_compiler_fact(name, value);
  }

  /// The driver's state is in doubt: the next probe gets a new worker.
  void spoil() { spoiled_ = true; }
  bool spoiled() const { return spoiled_; }

  void afterwards(std::function<void()> action) { clean_ups_.push_back(std::move(action)); }
  void clean_up();

 private:
  void release(cl_context handle) const { cl.clReleaseContext(handle); }
  void release(cl_command_queue handle) const { cl.clReleaseCommandQueue(handle); }
  void release(cl_mem handle) const { cl.clReleaseMemObject(handle); }
  void release(cl_sampler handle) const { cl.clReleaseSampler(handle); }
  void release(cl_event handle) const { cl.clReleaseEvent(handle); }
  void release(cl_program handle) const { cl.clReleaseProgram(handle); }
  void release(cl_kernel handle) const { cl.clReleaseKernel(handle); }
  cl_context create_context();

  Site& site_;
  cl_command_queue queue_ = nullptr;
  std::byte* host_ = nullptr;
  std::deque<cl_event> events_;
  std::vector<std::function<void()>> clean_ups_;
  int preparing_ = 0;
  bool spoiled_ = false;
};

}  // namespace clpersona::recorder
