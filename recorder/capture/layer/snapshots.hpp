#pragma once

#include <CL/cl_icd.h>

#include <array>

#include "persona/exchange/launch_key.hpp"
#include "recorder/capture/layer/launches.hpp"

namespace clpersona::recorder::layer {

/// Copies of a launch's memory from before and after it. The reads and the launch form one chain
/// of events, which the application never sees. No function waits for the driver.
class LaunchSnapshots {
 public:
  /// Throws Error for a launch that cannot be recorded. It enqueues nothing yet.
  explicit LaunchSnapshots(const LaunchCall& call);
  LaunchSnapshots(const LaunchSnapshots&) = delete;
  LaunchSnapshots& operator=(const LaunchSnapshots&) = delete;
  ~LaunchSnapshots();

  /// The launch must then wait for last_event(). Barriers would not do: in PoCL's out-of-order
  /// queues, another thread's barrier replaces ours.
  void read_before(cl_uint wait_count, const cl_event* wait_list);
  /// Without this call, nothing is recorded.
  void read_after(cl_event launch);

  /// Null while nothing is enqueued.
  cl_event last_event() const { return events_.empty() ? nullptr : events_.back(); }
  /// That of last_event(), which fails if anything before it does.
  cl_int status() const;
  /// Null if the launch's queue is out-of-order.
  cl_command_queue in_order_queue() const { return is_in_order_ ? queue_ : nullptr; }
  std::size_t bytes() const { return 2 * memory_bytes_; }

  /// Records the launch, given its final status, unless an earlier call did. It does not call the
  /// driver, and returns only once the record is written.
  void finish(cl_int status);

 private:
  /// Either its words in the launch key, or the memory that they are computed from.
  struct Argument {
    std::string words;
    cl_mem memory = nullptr;
    std::array<std::size_t, 3> region{};  ///< only for an image
    const void* allocation = nullptr;
    std::size_t size = 0;
    persona::MemoryView view;
    std::string before;
    std::string after;
  };

  [[noreturn]] void cannot_record(std::string_view cause) const;
  Argument describe_argument(const persona::Parameter& parameter, const ArgumentValue& value) const;
  Argument describe_svm_pointer(void* pointer) const;
  Argument describe_memory_object(cl_mem memory) const;
  void read(const Argument& argument, char* destination);
  template <class Enqueue>
  void append(const Enqueue& enqueue);
  void capture();

  const cl_icd_dispatch& cl_;
  cl_command_queue queue_;
  bool is_in_order_;
  const LaunchedKernel launched_;
  std::string sizes_;
  std::vector<Argument> arguments_;
  std::size_t memory_bytes_ = 0;
  /// What the first read waits for. It is valid only during read_before().
  std::pair<cl_uint, const cl_event*> first_wait_list_;
  /// All are kept, since PoCL crashes when a command fails whose event has been released.
  std::vector<cl_event> events_;
  cl_int code_ = CL_SUCCESS;
  bool is_due_ = false;  ///< the launch was accepted, and is not recorded yet
};

}  // namespace clpersona::recorder::layer
