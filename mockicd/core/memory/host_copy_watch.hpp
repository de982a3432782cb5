#pragma once

// Finds host memory that is stale only because of a guess. Nobody can see whether the application
// looks at that memory, so the watch goes by what the application does with the memory object.

#include <map>
#include <set>
#include <span>

#include "mockicd/core/base/rejection.hpp"
#include "mockicd/core/runtime.hpp"

namespace clpersona::mockicd {

/// For a CL_MEM_USE_HOST_PTR object, of which the device is guessed to keep its own copy.
///
/// The host's memory is suspect once a command has changed the copy, the application has waited,
/// and it has neither mapped nor read the object since. That is a finding when the object or the
/// process ends. It is one only of a failed run if a later command took the object as its input, as
/// with a scratch buffer, or if the process never gets to report it.
class HostCopyWatch {
 public:
  explicit HostCopyWatch(Guess guess);
  HostCopyWatch(const HostCopyWatch&) = delete;
  HostCopyWatch& operator=(const HostCopyWatch&) = delete;
  ~HostCopyWatch();

  /// A command of this function, and perhaps of this kernel, has changed the device's copy.
  void note_write(const char* function, std::string_view kernel = {});
  /// A command has used the device's copy without changing it.
  void note_use() { is_consumed_ = true; }
  /// The application has mapped or read the object.
  void note_fetch();

  // Around a launch that may write to the device's copy. Programs often leave out `const`.
  void before_launch(std::span<const std::byte> copy, std::string_view kernel, std::size_t operand);
  void after_launch(std::span<const std::byte> copy, std::string_view kernel, std::size_t operand,
                    const char* function);

 private:
  friend class HostCopyWatches;

  enum class State : std::uint8_t { fresh, written, suspect };

  /// What a kernel does with one of its operands.
  struct Habit {
    std::uint64_t launches = 0;
    bool writes = false;

    bool is_checked(std::span<const std::byte> copy) const;
  };

  void set_state(State state);
  void finish();
  Rejection finding() const;

  const Guess guess_;
  State state_ = State::fresh;
  bool is_consumed_ = false;
  /// Of the first write since the host's memory was fresh.
  const char* function_ = nullptr;
  std::string kernel_;
  /// Of the parts that launches were given, by their start and size, until the copy changes.
  std::map<std::pair<const std::byte*, std::size_t>, std::size_t> hashes_;
  std::map<std::pair<std::string, std::size_t>, Habit> habits_;
};

/// The watches whose host memory is not fresh.
class HostCopyWatches final : public RuntimePart {
 public:
  static constexpr Id id = Id::host_copy_watches;

  void note_wait() { move(HostCopyWatch::State::written, HostCopyWatch::State::suspect); }
  void note_failure() { move(HostCopyWatch::State::suspect, HostCopyWatch::State::written); }

  void after_fork_in_child() override;
  void at_exit() override;

 private:
  friend class HostCopyWatch;

  void move(HostCopyWatch::State from, HostCopyWatch::State to);
  std::set<HostCopyWatch*>& in(HostCopyWatch::State state) {
    return state == HostCopyWatch::State::written ? written_ : suspect_;
  }

  std::set<HostCopyWatch*> written_;
  std::set<HostCopyWatch*> suspect_;
};

}  // namespace clpersona::mockicd
