#include "mockicd/core/callbacks.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"

namespace clpersona::mockicd {
namespace {

constexpr int patience_divisor = 4;

}  // namespace

std::uint64_t CallbackThread::add(JobKind kind, std::function<void()> work) {
  if (!new_jobs_) start_thread();
  jobs_.push_back({++added_, kind, std::move(work)});
  if (running_.empty() && jobs_.size() == 1) new_jobs_->post();
  if (is_waiting_) Runtime::get().notify_waiters();
  return added_;
}

void CallbackThread::start_thread() {
  auto semaphore = std::make_shared<os::Semaphore>();
  os::start_background_thread(serve_jobs);
  new_jobs_ = std::move(semaphore);
  thread_ = nullptr;
  running_.clear();
  is_waiting_ = false;
}

void CallbackThread::serve_jobs() {
  for (std::shared_ptr<os::Semaphore> new_jobs;; new_jobs->wait(Clock::time_point::max())) {
    run_internal_call("a callback", [&] {
      CallbackThread& self = callback_thread();
      self.thread_ = &this_thread;
      while (self.run_next()) {
      }
      new_jobs = self.is_current() ? self.new_jobs_ : nullptr;
      Runtime::get().notify_waiters();
    });
    if (!new_jobs) return;  // another thread has taken over
  }
}

void CallbackThread::run_overtaking_command() {
  run_internal_call("a callback", [] {
    std::deque<Job>& jobs = callback_thread().overtaking_;
    Job job = std::move(jobs.front());
    jobs.pop_front();
    run(job);
  });
}

void CallbackThread::run(Job& job) {
  Call& call = Call::current();
  try {
    std::exchange(job.work, nullptr)();
    call.run_callbacks();
  } catch (...) {
    call.report(current_rejection(), call.function(), nullptr);
  }
}

bool CallbackThread::run_next() {
  if (!is_current() || jobs_.empty()) return false;
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  running_.push_back({job.number, job.kind});
  run(job);
  if (is_current()) running_.pop_back();
  ++finished_;
  if (job.number == awaited_) Runtime::get().notify_waiters();
  return true;
}

bool CallbackThread::overtake() {
  if (running_.empty()) return false;
  if (running_.size() == 1 && running_.front().kind == JobKind::command) {
    start_thread();
    return !jobs_.empty();
  }
  const auto command = std::ranges::find(jobs_, JobKind::command, &Job::kind);
  if (command == jobs_.end()) return false;
  os::start_background_thread(run_overtaking_command);
  overtaking_.push_back(std::move(*command));
  jobs_.erase(command);
  return true;
}

bool CallbackThread::wait_a_while(Clock::duration time, const std::function<bool()>& condition) {
  const std::uint64_t finished_before = finished_;
  const Clock::time_point deadline = Clock::now() + time;
  while (!condition() && Clock::now() < deadline) Runtime::get().wait(deadline);
  return condition() || finished_ != finished_before;
}

void CallbackThread::let_catch_up(bool is_blocking_call) {
  if (is_current() || is_settled()) return;
  constexpr int max_rounds = 4;
  // The thread needs this long to take up a job, which can only then be seen to block.
  constexpr Clock::duration min_patience = std::chrono::microseconds(100);
  Clock::duration& patience =
      is_blocking_call ? patience_.in_blocking_call : patience_.in_other_call;
  // A chain of callbacks may go on until the caller stops it, so progress is not enough.
  for (int round = 0; round < max_rounds; ++round) {
    const bool has_progressed = wait_a_while(patience, [&] { return is_settled(); });
    if (is_settled()) return;
    if (!has_progressed) break;
  }
  patience = std::max(patience / patience_divisor, min_patience);
  if (overtake()) let_catch_up(is_blocking_call);
}

bool CallbackThread::wait_for_job(std::uint64_t number) {
  const auto is_done = [&] {
    const auto is_awaited = [&](const Job& job) { return job.number <= number; };
    return (jobs_.empty() || !is_awaited(jobs_.front())) &&
           (is_waiting_ || std::ranges::none_of(running_, is_awaited));
  };
  if (is_current() || is_done()) return true;
  for (Clock::duration stalled{}; !is_done();) {
    if (stalled >= patience_.for_awaited_job) {
      patience_.for_awaited_job /= patience_divisor;
      return false;
    }
    awaited_ = number;
    const Clock::duration time = std::min(usual_patience, patience_.for_awaited_job);
    stalled = wait_a_while(time, is_done) || overtake() ? Clock::duration() : stalled + time;
  }
  return true;
}

void CallbackThread::wait_for_change() {
  if (is_current()) {
    is_waiting_ = true;
    Runtime::get().notify_waiters();
    Runtime::get().wait();
    if (is_current()) is_waiting_ = false;
  } else if (jobs_.empty()) {
    Runtime::get().wait();
  } else {
    const std::uint64_t finished_before = finished_;
    const Clock::time_point deadline = Clock::now() + usual_patience;
    Runtime::get().wait(deadline);
    if (finished_ == finished_before && Clock::now() >= deadline) overtake();
  }
}

void CallbackThread::after_fork_in_child() {
  // The jobs are the parent's. They cannot be destroyed here, outside a call.
  for (std::deque<Job>* jobs : {&jobs_, &overtaking_}) {
    if (!jobs->empty()) (new std::deque<Job>)->swap(*jobs);
  }
  if (is_current()) return;
  new_jobs_ = nullptr;
  thread_ = nullptr;
  running_.clear();
  is_waiting_ = false;
}

}  // namespace clpersona::mockicd
