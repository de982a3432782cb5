#pragma once

// Queues, events and the scheduler. There is no thread of ours: a command runs within the call
// that makes it ready, and ready commands run in the order in which they became so.

#include <array>
#include <list>
#include <span>

#include "mockicd/core/context.hpp"

namespace clpersona::mockicd {

class Event;

/// A clock that only we advance, so that every run sees the same times. In nanoseconds.
cl_ulong next_tick(const Device& device);

class Queue final : public ContextObject<Kind::queue, cl_command_queue> {
 public:
  Queue(Context& owner, Device& queue_device, cl_command_queue_properties initial_flags);
  ~Queue() override;

  /// Whether a new command that waits for no event would have nothing before it.
  bool is_idle() const { return pending_.empty(); }
  bool is_on_device() const { return (flags & CL_QUEUE_ON_DEVICE) != 0; }

  /// Takes a command. It runs now if it may.
  void enqueue(Event& command, std::span<const Ref<Event>> wait_list);

  void flush();

  /// Reports the exception being handled as a command's failure, and gives its code.
  cl_int fail(const char* function);

  /// Waits for all commands so far. Gives the code of the first that failed since the last time.
  cl_int finish();

  /// That code, if its command could not be modelled; else CL_SUCCESS.
  cl_int unmodelled_failure() const { return failure_is_unmodelled_ ? failure_ : CL_SUCCESS; }

  const Ref<Device> device;
  cl_command_queue_properties flags;
  std::vector<cl_queue_properties> properties;
  cl_uint size = 0;  ///< of a queue on the device

 private:
  friend class Event;

  void on_last_release() override { flush(); }
  void order_behind_all(Event& command);

  std::list<Ref<Event>> pending_;
  Event* barrier_ = nullptr;  ///< the last one that is pending
  std::vector<Event*> unflushed_;
  cl_int failure_ = CL_SUCCESS;
  bool failure_is_unmodelled_ = false;
};

/// A command, or a user event.
class Event final : public ContextObject<Kind::event, cl_event> {
 public:
  using Callback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

  /// `work` may throw a Rejection, which becomes the status. It owns what it uses.
  Event(Queue& owner, cl_command_type initial_type, std::function<void()> work);
  explicit Event(Context& owner);

  cl_int status() const { return status_; }
  bool has_ended() const { return status_ <= CL_COMPLETE; }

  /// Lets a command that a strict run holds back go on.
  void poll();
  void wait();

  void set_user_status(cl_int status);
  void add_callback(cl_int trigger, Callback function, void* data);

  const Ref<Queue> queue;  ///< null for a user event
  const cl_command_type type;
  /// Queued, submitted, started and ended.
  std::array<cl_ulong, 4> times{};
  /// Objects that must outlive the command.
  std::vector<Ref<Object>> uses;

 private:
  friend class Queue;

  struct Dependent {
    Ref<Event> command;
    bool shares_failure;
  };
  struct Listener {
    cl_int trigger;
    Callback function;
    void* data;
  };

  static void run_ready();
  void depend_on(Event& earlier, bool shares_failure);
  void resolve_dependency();
  void run();
  void advance(cl_int status);
  void end(cl_int status);

  cl_int status_;
  const char* function_ = nullptr;  ///< that enqueued it
  std::function<void()> work_;
  std::size_t unmet_ = 1;  ///< events to wait for, and the flush
  bool follows_failure_ = false;
  bool follows_all_ = false;  ///< it waits for everything before it in its queue
  std::vector<Dependent> dependents_;
  std::vector<Listener> listeners_;
  std::list<Ref<Event>>::iterator place_;
};

}  // namespace clpersona::mockicd
