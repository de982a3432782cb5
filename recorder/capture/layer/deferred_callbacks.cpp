#include "recorder/capture/layer/deferred_callbacks.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <optional>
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
  std::uint64_t added = 0;
  std::uint64_t finished = 0;
  /// How long to wait for one callback. It shrinks whenever it runs out.
  std::chrono::microseconds patience = std::chrono::seconds(5);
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

void note_deferred_callback_finished() {
  const Lock lock(Guarded::tables);
  ++deferrals().finished;
}

/// A driver that calls back inside clSetEventCallback would have run them by now. The wait is
/// limited, because a callback may need a lock that the caller holds.
void let_deferred_callbacks_finish() {
  using Clock = std::chrono::steady_clock;
  if (is_inside_callback()) return;
  std::optional<std::uint64_t> awaited;
  std::uint64_t finished = 0;
  for (Clock::time_point progress_at;;
       std::this_thread::sleep_for(std::chrono::microseconds(100))) {
    const Lock lock(Guarded::tables);
    Deferrals& state = deferrals();
    if (!awaited || state.finished != finished) progress_at = Clock::now();
    awaited = awaited.value_or(state.added);
    finished = state.finished;
    if (finished >= *awaited) return;
    if (Clock::now() - progress_at < state.patience) continue;
    state.patience /= 4;
    return;
  }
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
      while (const std::function<void()> next = take_deferred_callback()) {
        next();
        note_deferred_callback_finished();
      }
    });
    deferrals().has_thread = true;
  }
  deferrals().callbacks.push_back(std::move(callback));
  ++deferrals().added;
}

}  // namespace clpersona::recorder::layer
