#pragma once

#include <array>
#include <vector>

#include "mockicd/core/conduct.hpp"
#include "mockicd/core/memory/memory.hpp"
#include "mockicd/core/queue.hpp"

namespace clpersona::mockicd {

/// What every clEnqueue* function shares. It checks the queue and the wait list, collects what the
/// work uses, and then enqueues a Command.
class Submission {
 public:
  Submission(DeferredErrorSlot& deferred, cl_command_queue command_queue,
             cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event);
  /// For a command-buffer: submit() adds the command to `recording`, and enqueues nothing.
  Submission(DeferredErrorSlot& deferred_slot, Queue& recorded_for, std::vector<Command>& recording)
      : queue(recorded_for),
        device(*queue.device),
        deferred(deferred_slot),
        recording_(&recording) {}

  bool is_recording() const { return recording_ != nullptr; }

  /// An error that a rule defers becomes the status of the command.
  operator RuleContext() const { return with({}); }
  RuleContext with(Details more) const {
    return RuleContext(device, &deferred).with(details | more);
  }

  /// The command keeps the object alive, and allocates it on the device.
  Memory& use(Memory& memory);
  /// `side` tells the objects of a copy apart.
  Memory& use_any(cl_mem handle, Details side = {});
  Memory& use_buffer(cl_mem handle, Details side = {});
  Memory& use_image(cl_mem handle, Details side = {});
  /// If these point into SVM or unified memory, the command keeps that memory alive.
  void use_pointers(const void* first, const void* second = nullptr) {
    pointers_ = {first, second};
  }

  /// For a launch whose kernel has a pointer to SVM or unified memory.
  void use_shared_memory() { may_use_shared_memory_ = true; }

  /// For a launch that has work-items and arguments.
  void mark_as_launch(LaunchTally& tally) { launch_ = &tally; }

  /// The command also waits for this, as if it were in the wait list.
  void wait_for(Event& earlier) { wait_list_.emplace_back(&earlier); }

  /// Applies a rule. If the driver carries on, the command completes without doing its work.
  template <class... Arguments>
  void skip_work_if_tolerated(Rule rule, fmt::format_string<const Arguments&...> pattern,
                              const Arguments&... arguments) {
    apply_rule(rule, *this, pattern, arguments...);
    skips_work_ = true;
  }

  template <class... Arguments>
  void skip_work_if_tolerated(Rule rule, Details more,
                              fmt::format_string<const Arguments&...> pattern,
                              const Arguments&... arguments) {
    apply_rule(rule, with(more), pattern, arguments...);
    skips_work_ = true;
  }
  bool skips_work() const { return skips_work_; }

  /// Reports the fault that the driver would come to first, or applies `valid_rule`. submit() calls
  /// this, and so must a function that changes anything before it submits.
  void end_checks() {
    if (std::exchange(is_checking_, false) && !mockicd::end_checks(*this, valid_rule))
      skips_work_ = true;
  }

  /// For work that releases the lock: other threads must then find the command in the queue.
  void always_queue() { may_run_immediately_ = false; }

  /// For work that is a function of the application.
  void calls_application() {
    always_queue();
    calls_application_ = true;
  }

  /// Returns the error code of the call. What `work` throws becomes the status of the command.
  template <class Work>
  cl_int submit(cl_command_type type, cl_bool blocking, Work work) {
    end_checks();
    allocate_memory();
    if (!can_run_immediately()) return enqueue(type, blocking != CL_FALSE, std::move(work));
    if (blocking != CL_FALSE) queue.note_observed();
    try {
      work();
      return CL_SUCCESS;
    } catch (...) {
      const cl_int code = queue.report_failure(Call::current().function());
      return blocking != CL_FALSE ? code : CL_SUCCESS;
    }
  }

  /// For a command that only orders others.
  cl_int submit(cl_command_type type, cl_bool blocking = CL_FALSE) {
    return submit(type, blocking, [] {});
  }

  /// For a command that only orders others, whose event the caller needs.
  Ref<Event> submit_for_event(cl_command_type type);

  Queue& queue;
  Device& device;
  DeferredErrorSlot& deferred;
  /// What is known of the call so far.
  Details details;
  Rule valid_rule = Rule::valid_call;

 private:
  void allocate_memory();
  /// The fast path, which creates no Command and no Event.
  bool can_run_immediately() const;
  Command make_command(cl_command_type type, std::function<void()> work);
  Ref<Event> enqueue_event(Command command);
  cl_int enqueue(cl_command_type type, bool blocking, std::function<void()> work);

  cl_event* event_ = nullptr;
  std::vector<Command>* recording_ = nullptr;
  std::vector<Ref<Event>> wait_list_;
  std::vector<Memory*> memories_;
  std::array<const void*, 2> pointers_{};
  LaunchTally* launch_ = nullptr;
  bool is_checking_ = true;
  bool skips_work_ = false;
  bool may_run_immediately_ = true;
  bool calls_application_ = false;
  bool may_use_shared_memory_ = false;
};

}  // namespace clpersona::mockicd
