#pragma once

// The thread on which the application's callbacks run, if the driver has one.

#include <chrono>
#include <deque>
#include <functional>
#include <vector>

#include "mockicd/core/runtime.hpp"
#include "support/os/threads.hpp"

namespace clpersona::mockicd {

/// Where a callback runs: before the call that caused it returns, or on the CallbackThread.
enum class CallbackPlace : std::uint8_t { calling_thread, own_thread };

/// It runs jobs one at a time, in the order in which they were added. A call that adds one waits
/// for it, so that every run of a program takes the same course. That wait is limited, because the
/// job may need a lock that the caller holds.
class CallbackThread final : public RuntimePart {
 public:
  static constexpr Id id = Id::callback_thread;

  /// A command is the application's function, such as a native kernel. Drivers run those beside
  /// callbacks and beside each other, so a command neither waits behind a job that is blocked nor
  /// holds one up.
  enum class JobKind : std::uint8_t { callback, command };

  /// The job runs with the lock held, inside a Call. Returns its number, from 1. Throws Error if
  /// the thread cannot be started.
  std::uint64_t add(JobKind kind, std::function<void()> work);

  /// Runs the next job. Returns false if there is none, or if this is another thread.
  bool run_next();

  /// Releases the lock until the thread has nothing left to do, or is taken to be blocked.
  /// `is_blocking_call` says that the application has asked to wait for commands.
  void let_catch_up(bool is_blocking_call);

  /// Releases the lock until the jobs up to this one have finished. Returns false if it gave up.
  bool wait_for_job(std::uint64_t number);

  /// Like Runtime::wait(), for a thread that waits for an event.
  void wait_for_change();

  void reset() override { patience_ = {}; }
  void after_fork_in_child() override;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::duration usual_patience = std::chrono::milliseconds(250);

  struct Job {
    std::uint64_t number;
    JobKind kind;
    std::function<void()> work;
  };

  /// How long to wait for one job. Each shrinks whenever it runs out, so that a program which
  /// always holds a lock is not slowed down for long.
  struct Patience {
    Clock::duration in_other_call = usual_patience;
    Clock::duration in_blocking_call = usual_patience;
    Clock::duration for_awaited_job = std::chrono::seconds(5);
  };

  static void serve_jobs();
  static void run_overtaking_command();
  static void run(Job& job);

  bool is_current() const { return thread_ == &this_thread; }
  bool is_settled() const { return jobs_.empty() && (running_.empty() || is_waiting_); }
  void start_thread();
  /// Returns false if no job finished in that time, and the condition does not hold.
  bool wait_a_while(Clock::duration time, const std::function<bool()>& condition);
  /// Lets what need not wait for the running job go on. Returns whether there was any such job.
  bool overtake();

  std::deque<Job> jobs_;
  /// Those that run on the thread, without their work. There are several if one waits for an event.
  std::vector<Job> running_;
  /// Each is about to get a thread of its own.
  std::deque<Job> overtaking_;
  std::shared_ptr<os::Semaphore> new_jobs_;  ///< null until the thread has been started
  const ThreadState* thread_ = nullptr;      ///< null until it runs
  std::uint64_t added_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t awaited_ = 0;  ///< waiters are woken when this job has finished
  bool is_waiting_ = false;
  Patience patience_;
};

inline CallbackThread& callback_thread() { return Runtime::get().part<CallbackThread>(); }

}  // namespace clpersona::mockicd
