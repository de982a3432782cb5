#include "mockicd/core/callbacks.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"

namespace clpersona::mockicd {

void CallbackThread::add(std::function<void()> job) {
  if (new_jobs_ == nullptr) {
    auto semaphore = std::make_unique<os::Semaphore>();
    os::start_background_thread(run_forever);
    new_jobs_ = semaphore.release();
  }
  jobs_.push_back(std::move(job));
  if (running_ == 0 && jobs_.size() == 1) new_jobs_->post();
  if (is_waiting_) Runtime::get().notify_waiters();
}

void CallbackThread::run_forever() {
  this_thread.is_callback_thread = true;
  for (os::Semaphore* new_jobs = nullptr;; new_jobs->wait(Clock::time_point::max())) {
    run_internal_call("a callback", [&] {
      CallbackThread& thread = callback_thread();
      new_jobs = thread.new_jobs_;
      while (thread.run_next()) {
      }
      Runtime::get().notify_waiters();
    });
  }
}

bool CallbackThread::run_next() {
  if (!this_thread.is_callback_thread || jobs_.empty()) return false;
  std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  ++running_;
  Call& call = Call::current();
  try {
    std::exchange(job, nullptr)();
    call.run_callbacks();
  } catch (...) {
    call.report(current_rejection(), call.function(), nullptr);
  }
  --running_;
  ++finished_;
  return true;
}

void CallbackThread::let_catch_up(bool is_blocking_call) {
  if (this_thread.is_callback_thread || is_settled()) return;
  constexpr int factor = 4;
  Clock::duration& patience = patience_.at(is_blocking_call ? 1 : 0);
  // A chain of callbacks may go on until the caller stops it, so progress is not enough.
  for (int round = 0; round < factor; ++round) {
    const std::uint64_t finished_before = finished_;
    const Clock::time_point deadline = Clock::now() + patience;
    while (!is_settled() && Clock::now() < deadline) Runtime::get().wait(deadline);
    if (is_settled()) return;
    if (finished_ == finished_before) break;
  }
  patience /= factor;
}

void CallbackThread::set_waiting(bool is_waiting) {
  if (!this_thread.is_callback_thread) return;
  is_waiting_ = is_waiting;
  if (is_waiting) Runtime::get().notify_waiters();
}

void CallbackThread::after_fork_in_child() {
  // The jobs are the parent's. They cannot be destroyed here, outside a call.
  if (!jobs_.empty()) (new decltype(jobs_))->swap(jobs_);
  if (this_thread.is_callback_thread) return;
  new_jobs_ = nullptr;
  running_ = 0;
  is_waiting_ = false;
}

}  // namespace clpersona::mockicd
