#include "recorder/capture/layer/deferred_callbacks.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <thread>

#include "recorder/capture/layer/callbacks.hpp"
#include "recorder/capture/layer/locks.hpp"
#include "support/os/processes.hpp"
#include "support/os/threads.hpp"

namespace clpersona::recorder::layer {
namespace {

struct Deferrals {
  std::map<cl_command_queue, cl_event> early_launches;  ///< the last of each queue
  std::deque<std::function<void()>> callbacks;
  bool has_thread = false;
};

Deferrals& deferrals() {
  static auto& instance = *new Deferrals;
  return instance;
}

__attribute__((constructor)) void forget_deferrals_in_children() {
  deferrals();
  os::around_fork(nullptr, nullptr, [] { new (&deferrals()) Deferrals; });
}

/// Empty once there is none, and the thread must then end.
std::function<void()> take_deferred_callback() {
  const Lock lock(Guarded::tables);
  auto& callbacks = deferrals().callbacks;
  deferrals().has_thread = !callbacks.empty();
  if (callbacks.empty()) return nullptr;
  std::function<void()> callback = std::move(callbacks.front());
  callbacks.pop_front();
  return callback;
}

bool has_deferred_callbacks() {
  const Lock lock(Guarded::tables);
  return deferrals().has_thread;
}

/// The wait is short, because a callback may need a lock that the caller holds.
void let_deferred_callbacks_finish() {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 100ms;
  while (!is_inside_callback() && has_deferred_callbacks() &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(100us);
}

}  // namespace

void note_early_completion(cl_command_queue queue, cl_event launch) {
  const Lock lock(Guarded::tables);
  deferrals().early_launches[queue] = launch;
}

void note_wait_for_queue(cl_command_queue queue) {
  let_deferred_callbacks_finish();
  const Lock lock(Guarded::tables);
  deferrals().early_launches.erase(queue);
}

void note_wait_for_events(std::span<const cl_event> events) {
  let_deferred_callbacks_finish();
  const Lock lock(Guarded::tables);
  std::erase_if(deferrals().early_launches,
                [&](const auto& entry) { return std::ranges::count(events, entry.second) != 0; });
}

bool may_be_complete_early() {
  const Lock lock(Guarded::tables);
  return !deferrals().early_launches.empty() || deferrals().has_thread;
}

void defer_callback(std::function<void()> callback) {
  const Lock lock(Guarded::tables);
  if (!deferrals().has_thread) {
    os::start_background_thread([] {
      while (const std::function<void()> next = take_deferred_callback()) next();
    });
    deferrals().has_thread = true;
  }
  deferrals().callbacks.push_back(std::move(callback));
}

}  // namespace clpersona::recorder::layer
