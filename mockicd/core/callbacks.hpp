#pragma once

// The thread on which the application's callbacks run, if the driver has one.

#include <chrono>
#include <deque>
#include <functional>

#include "mockicd/core/runtime.hpp"
#include "support/os/threads.hpp"

namespace clpersona::mockicd {

/// Where a callback runs: before the call that caused it returns, or on the CallbackThread.
enum class CallbackPlace : std::uint8_t { calling_thread, own_thread };

/// It runs jobs one at a time, in the order in which they were added. A call that adds one waits
/// for it, so that every run of a program takes the same course. That wait is limited, because the
/// callback may need a lock that the caller holds.
class CallbackThread final : public RuntimePart {
 public:
  static constexpr Id id = Id::callback_thread;

  /// The job runs with the lock held, inside a Call. Throws if the thread cannot be started.
  void add(std::function<void()> job);

  /// Runs the next job. Returns false if there is none, or if this is another thread.
  bool run_next();

  /// Releases the lock until the thread has nothing left to do, or is taken to be blocked.
  /// `is_blocking_call` says that the application has asked to wait for commands.
  void let_catch_up(bool is_blocking_call);

  /// For the time in which a callback waits for an event. Nobody then waits for that callback.
  void set_waiting(bool is_waiting);

  void reset() override { patience_.fill(initial_patience); }
  void after_fork_in_child() override;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::duration initial_patience = std::chrono::milliseconds(250);

  static void run_forever();
  bool is_settled() const { return jobs_.empty() && (running_ == 0 || is_waiting_); }

  std::deque<std::function<void()>> jobs_;
  os::Semaphore* new_jobs_ = nullptr;  ///< null until the thread has been started
  std::size_t running_ = 0;            ///< more than 1 if a job waits for a later one
  std::uint64_t finished_ = 0;
  bool is_waiting_ = false;
  /// How long to wait for one callback: in other calls, and in blocking calls. It shrinks whenever
  /// it runs out, so that a program which always holds a lock is not slowed down for long.
  std::array<Clock::duration, 2> patience_{initial_patience, initial_patience};
};

inline CallbackThread& callback_thread() { return Runtime::get().part<CallbackThread>(); }

}  // namespace clpersona::mockicd
