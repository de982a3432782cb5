#include "support/os/posix/spawner.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "support/format.hpp"

namespace clpersona::os {

Descriptor above_child_descriptors(int number) {
  if (number < 0) return {};
  const Descriptor original(number);
  return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, last_child_descriptor + 1));
}

void fail_to_start(std::string_view what, int cause) {
  throw CannotStart(format("cannot start {}: {}", what, error_text(cause)), cause == ENOENT);
}

std::vector<char*> c_strings(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> changed_environment(const EnvironmentChanges& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (!changes.contains({*entry, std::strcspn(*entry, "=")})) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

Spawner::Spawner() {
  ::posix_spawn_file_actions_init(&actions_);
  ::posix_spawnattr_init(&attributes_);
}

Spawner::~Spawner() {
  ::posix_spawn_file_actions_destroy(&actions_);
  ::posix_spawnattr_destroy(&attributes_);
}

void Spawner::add_flags(short flags) {
  short before = 0;
  ::posix_spawnattr_getflags(&attributes_, &before);
  ::posix_spawnattr_setflags(&attributes_, static_cast<short>(before | flags));
}

void Spawner::lead_new_process_group() { add_flags(POSIX_SPAWN_SETPGROUP); }

void Spawner::reset_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes_, &signals);
  ::sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&attributes_, &signals);
  add_flags(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

void Spawner::share(int ours, int number) {
  if (const int cause = ::posix_spawn_file_actions_adddup2(&actions_, ours, number)) {
    fail_to_start("a program", cause);
  }
  highest_shared_ = std::max(highest_shared_, number);
}

void Spawner::hand_over(Descriptor ours, int number) {
  share(handed_over_.emplace_back(std::move(ours)).number(), number);
}

void Spawner::close_other_descriptors() {
  ::posix_spawn_file_actions_addclosefrom_np(&actions_, highest_shared_ + 1);
}

pid_t Spawner::spawn(const std::string& file, const std::vector<std::string>& arguments,
                     const EnvironmentChanges& changes) {
  const std::vector<std::string> variables = changed_environment(changes);
  pid_t child = 0;
  const int cause = ::posix_spawn(&child, file.c_str(), &actions_, &attributes_,
                                  c_strings(arguments).data(), c_strings(variables).data());
  // As with execvp, a script without "#!" is run by the shell.
  if (cause == ENOEXEC && file != "/bin/sh") {
    std::vector<std::string> through_shell = arguments;
    through_shell[0] = file;
    through_shell.insert(through_shell.begin(), "sh");
    return spawn("/bin/sh", through_shell, changes);
  }
  if (cause != 0) fail_to_start(file, cause);
  handed_over_.clear();
  return child;
}

}  // namespace clpersona::os
