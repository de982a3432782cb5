#pragma once

// The one owner of the mock's process-wide state.

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string_view>
#include <utility>

#include "mockicd/core/handle_table.hpp"

namespace clpersona::mockicd {

class Call;
class Machine;

/// A piece of process-wide state. The Runtime creates it on first use and never destroys it. The
/// hooks run with the runtime's lock held.
class RuntimePart {
 public:
  /// A derived class names its slot in a static member `id`. Hooks run in this order.
  enum class Id : std::uint8_t { scheduler, unit_cache, executors, observer, journal, count };

  RuntimePart(const RuntimePart&) = delete;
  RuntimePart& operator=(const RuntimePart&) = delete;
  virtual ~RuntimePart() = default;

  virtual void reset() {}
  virtual void before_fork() {}
  virtual void after_fork_in_parent() {}
  virtual void after_fork_in_child() {}
  virtual void at_exit() {}

 protected:
  RuntimePart() = default;
};

/// It needs no initialisation at load time and has no destructor, because applications call OpenCL
/// from their own static constructors and destructors.
class Runtime {
 public:
  static Runtime& get() { return instance; }

  /// The caller must hold the lock.
  template <class Part>
  Part& part() {
    RuntimePart*& slot = parts_[static_cast<std::size_t>(Part::id)];
    if (slot == nullptr) slot = new Part;
    return static_cast<Part&>(*slot);
  }

  /// Forgets what one test has set up and seen: fault rules, stand-ins, findings, the names in the
  /// trace and the position in recorded results. Objects and the machine stay.
  void reset();

  /// How many objects of each type are alive, and how many allocations of SVM or unified memory.
  std::array<std::pair<std::string_view, std::size_t>, kind_count + 1> live_counts() const;

  /// Releases the lock until another thread calls notify_waiters().
  void wait();
  void notify_waiters();

  /// Guards every member and part, and all OpenCL objects.
  std::mutex lock;
  /// The call that holds the lock.
  Call* current_call = nullptr;
  HandleTable handles;
  /// Null until current_machine() has loaded it.
  Machine* machine = nullptr;
  /// Objects that the application has created or retained and not released, by Kind.
  std::array<std::size_t, kind_count> live_objects{};
  std::size_t live_shared_allocations = 0;
  /// False once it is known that nothing counts, traces or fails calls. May be read without the
  /// lock.
  std::atomic<bool> may_be_observed = true;

 private:
  [[gnu::constructor]] static void register_fork_handlers();
  /// Runs after the application's exit handlers and static destructors, which may release objects.
  [[gnu::destructor]] static void finish_at_exit();

  void call_on_parts(void (RuntimePart::*hook)());

  static Runtime instance;

  std::condition_variable_any* waiters_ = nullptr;
  std::array<RuntimePart*, static_cast<std::size_t>(RuntimePart::Id::count)> parts_{};
};

}  // namespace clpersona::mockicd
