#include "support/os/processes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/posix/descriptor.hpp"
#include "support/text.hpp"

namespace clpersona::os {
namespace {

constexpr int status_descriptor = 3;
constexpr int signal_status_base = 128;

[[noreturn]] void fail_to_start(std::string_view what, int cause) {
  throw CannotStart(format("cannot start {}: {}", what, std::generic_category().message(cause)),
                    cause == ENOENT);
}

/// Takes over a descriptor, and moves it above the numbers that a child is given. Those can be free
/// if the application has closed its standard streams.
Descriptor above_child_descriptors(int number) {
  const Descriptor original(number);
  return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, status_descriptor + 1));
}

/// A pipe from the child, and what has come through it.
struct Capture {
  Descriptor source;
  std::string text;

  /// Takes one block. False when nothing is waiting.
  bool read_some() {
    if (source.number() < 0) return false;
    std::array<char, 16384> block;
    const ssize_t count = TEMP_FAILURE_RETRY(::read(source.number(), block.data(), block.size()));
    if (count > 0) text.append(block.data(), static_cast<std::size_t>(count));
    if (count == 0 || (count < 0 && errno != EAGAIN)) source = {};
    return count > 0;
  }
};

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

class Spawner {
 public:
  explicit Spawner(bool foreground) : foreground_(foreground) {
    ::posix_spawn_file_actions_init(&actions_);
    ::posix_spawnattr_init(&attributes_);
    if (foreground) return;
    sigset_t signals;
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes_, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes_, &signals);
    ::posix_spawnattr_setflags(
        &attributes_, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
  }
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner() {
    ::posix_spawn_file_actions_destroy(&actions_);
    ::posix_spawnattr_destroy(&attributes_);
  }

  /// From a file in memory: writing to a pipe could raise SIGPIPE in the host.
  void give_input(const std::string& text) {
    const int file = give(STDIN_FILENO, ::memfd_create("input", MFD_CLOEXEC), "standard input");
    if (::pwrite(file, text.data(), text.size(), 0) != static_cast<ssize_t>(text.size())) {
      fail_to_start("a program", errno);
    }
  }

  Capture give_stream(int number, const Stream& stream) {
    if (stream.kind == Stream::Kind::with_output) {
      ::posix_spawn_file_actions_adddup2(&actions_, STDOUT_FILENO, number);
    } else if (stream.kind == Stream::Kind::file) {
      const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC;
      give(number, ::open(stream.path.c_str(), flags, 0666), stream.path);
    } else if (stream.kind == Stream::Kind::captured) {
      std::array<int, 2> ends{};
      if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start("a program", errno);
      Capture capture{above_child_descriptors(ends[0])};
      ::fcntl(capture.source.number(), F_SETFL, O_NONBLOCK);
      give(number, ends[1], "a pipe");
      return capture;
    }
    return {};
  }

  pid_t spawn(const std::string& file, const std::vector<std::string>& arguments,
              const EnvironmentChanges& changes) {
    if (!foreground_) ::posix_spawn_file_actions_addclosefrom_np(&actions_, first_closed_);
    const std::vector<std::string> variables = changed_environment(changes);
    pid_t child = 0;
    const int cause = ::posix_spawn(&child, file.c_str(), &actions_, &attributes_,
                                    c_strings(arguments).data(), c_strings(variables).data());
    if (cause == ENOEXEC && file != "/bin/sh") {  // a script without "#!", as execvp runs it
      std::vector<std::string> through_shell = arguments;
      through_shell[0] = file;
      through_shell.insert(through_shell.begin(), "sh");
      return spawn("/bin/sh", through_shell, changes);
    }
    if (cause != 0) fail_to_start(file, cause);
    given_.clear();
    return child;
  }

 private:
  int give(int number, int opened, std::string_view what) {
    if (opened < 0) fail("{}: cannot open: {}", what, std::generic_category().message(errno));
    const int ours = given_.emplace_back(above_child_descriptors(opened)).number();
    if (const int cause = ::posix_spawn_file_actions_adddup2(&actions_, ours, number)) {
      fail_to_start("a program", cause);
    }
    first_closed_ = std::max(first_closed_, number + 1);
    return ours;
  }

  bool foreground_;
  int first_closed_ = STDERR_FILENO + 1;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
  std::vector<Descriptor> given_;
};

/// Where SIGCHLD is ignored or handled, a child's status may be gone before we can wait for it.
bool host_reaps_children() {
  struct sigaction action {};
  ::sigaction(SIGCHLD, nullptr, &action);
  return action.sa_handler != SIG_DFL || (action.sa_flags & SA_NOCLDWAIT) != 0;
}

/// Reads from the child until it ends or passes a limit. Gives its wait status, if that was kept.
std::optional<int> watch_child(pid_t child, const ProcessRequest& request,
                               std::array<Capture, 3>& captures, ProcessResult::End& end) {
  using std::chrono::steady_clock;
  const auto deadline = steady_clock::now() + request.time_limit;
  // Wakes us when the child ends. Linux before 5.3, and some sandboxes, leave us to look often.
  const Descriptor child_end(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
  const int pause_ms = child_end.number() >= 0 ? 20 : 1;
  for (;;) {
    int status = 0;
    const pid_t waited = ::waitpid(child, &status, WNOHANG);
    if (waited == child) return status;
    if (waited < 0) return std::nullopt;

    std::array<pollfd, 4> sources{pollfd{child_end.number(), POLLIN}};
    for (std::size_t i = 0; i < captures.size(); ++i) {
      sources[i + 1] = {captures[i].source.number(), POLLIN};
    }
    ::poll(sources.data(), sources.size(), pause_ms);
    if (end != ProcessResult::End::exited) continue;
    for (Capture& capture : captures) {
      capture.read_some();
      if (capture.text.size() > request.capture_limit) end = ProcessResult::End::flooded;
    }
    if (request.time_limit.count() > 0 && steady_clock::now() > deadline) {
      end = ProcessResult::End::timed_out;
    }
    if (end != ProcessResult::End::exited) ::kill(request.foreground ? child : -child, SIGKILL);
  }
}

bool can_execute(const std::string& path) {
  struct stat file {};
  return ::stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode) &&
         ::access(path.c_str(), X_OK) == 0;
}

}  // namespace

std::string ProcessResult::ending() const {
  if (end == End::timed_out) return "timed out";
  if (end == End::flooded) return "too much output";
  if (end == End::exited) return format("exit status {}", status);
  const int number = status - signal_status_base;
  const char* description = ::sigdescr_np(number);
  return format("signal {} ({})", number, description != nullptr ? description : "unknown");
}

std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return can_execute(name) ? name : "";
  const std::string path = environment("PATH");
  for (const std::string& folder : split(path.empty() ? "/usr/bin:/bin" : path, ":")) {
    if (can_execute(folder + "/" + name)) return folder + "/" + name;
  }
  return "";
}

ProcessResult run_process(const ProcessRequest& request) {
  std::vector<std::string> arguments = request.arguments;
  std::string file = find_program(arguments.at(0));
  if (file.empty()) {
    const bool is_there =
        arguments[0].find('/') != std::string::npos && ::access(arguments[0].c_str(), F_OK) == 0;
    if (is_there) fail_to_start(arguments[0], EACCES);
    throw CannotStart(format("cannot start {}: no such program", arguments[0]), true);
  }

  Spawner spawner(request.foreground);
  if (!request.foreground) spawner.give_input(request.input);
  std::array<Capture, 3> captures{spawner.give_stream(STDOUT_FILENO, request.output),
                                  spawner.give_stream(STDERR_FILENO, request.errors)};
  auto& [output, errors, reported_status] = captures;
  if (host_reaps_children() && !request.foreground) {
    // A shell waits in our stead. Its script is fixed; the arguments are never read as code.
    reported_status = spawner.give_stream(status_descriptor, {});
    arguments[0] = std::exchange(file, "/bin/sh");
    arguments.insert(arguments.begin(), {"sh", "-c", R"("$@" 3>&-; echo $? >&3)", "sh"});
  }
  const pid_t child = spawner.spawn(file, arguments, request.environment);

  ProcessResult result;
  if (request.signal_target) *request.signal_target = request.foreground ? child : -child;
  const std::optional<int> status = watch_child(child, request, captures, result.end);
  if (request.signal_target) *request.signal_target = 0;
  for (Capture& capture : captures) {
    while (capture.text.size() <= request.capture_limit && capture.read_some()) {
    }
  }

  bool signalled = false;
  if (result.end != ProcessResult::End::exited) {
    result.status = signal_status_base + SIGKILL;
  } else if (const auto reported = parse_unsigned(trim(reported_status.text))) {
    result.status = static_cast<int>(*reported);
    signalled = result.status > signal_status_base && result.status < signal_status_base + NSIG;
  } else if (status) {
    signalled = WIFSIGNALED(*status);
    result.status = signalled ? signal_status_base + WTERMSIG(*status) : WEXITSTATUS(*status);
  } else {
    fail("the exit status of {} was taken by another part of this program", request.arguments[0]);
  }
  if (signalled) result.end = ProcessResult::End::signalled;
  result.output = std::move(output.text);
  result.errors = std::move(errors.text);
  return result;
}

int replace_process(const std::vector<std::string>& arguments, const EnvironmentChanges& changes) {
  const std::vector<std::string> variables = changed_environment(changes);
  ::execvpe(arguments.at(0).c_str(), c_strings(arguments).data(), c_strings(variables).data());
  return errno;
}

int process_number() { return ::getpid(); }

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  ::pthread_atfork(before, in_parent, in_child);
}

}  // namespace clpersona::os
