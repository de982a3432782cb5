#pragma once

#include <spawn.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/os/posix/descriptor.hpp"
#include "support/os/processes.hpp"

namespace clpersona::os {

/// A child can be given descriptors up to this number.
inline constexpr int last_child_descriptor = 3;

/// Takes over a descriptor and moves it above last_child_descriptor. The lower numbers are free,
/// and would clash with the child's, if the application has closed its standard streams.
Descriptor above_child_descriptors(int number);

/// Throws CannotStart. `cause` is a value of errno.
[[noreturn]] void fail_to_start(std::string_view what, int cause);

/// This process's environment with the changes applied, as NAME=VALUE strings.
std::vector<std::string> changed_environment(const EnvironmentChanges& changes);

/// A null-terminated array for exec. It points into `words`.
std::vector<char*> c_strings(const std::vector<std::string>& words);

/// Sets up and makes one call of posix_spawn.
class Spawner {
 public:
  Spawner();
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner();

  void lead_new_process_group();
  /// The child starts with no signal blocked or ignored.
  void reset_signals();
  /// Our descriptor `ours` becomes the child's `number`. The two may be equal.
  void share(int ours, int number);
  /// Like share(), and closes our copy once the child has started.
  void hand_over(Descriptor ours, int number);
  /// Closes, in the child, all descriptors above those that were shared so far.
  void close_other_descriptors();

  /// Throws CannotStart.
  pid_t spawn(const std::string& file, const std::vector<std::string>& arguments,
              const EnvironmentChanges& changes);

 private:
  void add_flags(short flags);

  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
  int highest_shared_ = STDERR_FILENO;
  std::vector<Descriptor> handed_over_;
};

}  // namespace clpersona::os
