#include "mockicd/core/runtime.hpp"

#include <type_traits>

#include "mockicd/core/call.hpp"
#include "support/os/processes.hpp"

namespace clpersona::mockicd {

static_assert(std::is_trivially_destructible_v<Runtime>);
constinit Runtime Runtime::instance;

void Runtime::reset() { call_on_parts(&RuntimePart::reset); }

std::array<std::pair<std::string_view, std::size_t>, kind_count + 1> Runtime::live_counts() const {
  std::array<std::pair<std::string_view, std::size_t>, kind_count + 1> counts;
  for (std::size_t kind = 0; kind < kind_count; ++kind)
    counts.at(kind) = {all_kinds.at(kind).type_name, live_objects.at(kind)};
  counts.back() = {"shared memory", live_shared_allocations};
  return counts;
}

void Runtime::wait() {
  if (waiters_ == nullptr) waiters_ = new std::condition_variable_any;
  waiters_->wait(lock);
}

void Runtime::notify_waiters() {
  if (waiters_ != nullptr) waiters_->notify_all();
}

void Runtime::register_fork_handlers() {
  os::around_fork(
      [] {
        instance.lock.lock();
        instance.call_on_parts(&RuntimePart::before_fork);
      },
      [] {
        instance.call_on_parts(&RuntimePart::after_fork_in_parent);
        instance.lock.unlock();
      },
      [] {
        instance.waiters_ = nullptr;  // the threads that wait on it do not exist in the child
        instance.call_on_parts(&RuntimePart::after_fork_in_child);
        instance.lock.unlock();
      });
}

void Runtime::finish_at_exit() {
  run_internal_call("exit", [] { instance.call_on_parts(&RuntimePart::at_exit); });
}

void Runtime::call_on_parts(void (RuntimePart::*hook)()) {
  for (RuntimePart* each : parts_) {
    if (each != nullptr) (each->*hook)();
  }
}

}  // namespace clpersona::mockicd
