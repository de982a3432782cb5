#include "support/os/workers.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <system_error>

#include "support/error.hpp"

namespace clpersona::os {

/// Memory that both processes see, so that a step costs no system call.
struct WorkerBoard {
  enum class State : std::uint8_t { working, finished, failed };

  std::atomic<std::uint64_t> step = 0;
  std::atomic<std::uint64_t> steps_begun = 0;
  std::atomic<std::int64_t> limit_ms = 60'000;
  std::atomic<State> state = State::working;
  std::array<char, 160> activity{};
};

namespace {

[[noreturn]] void fail_to_fork() {
  fail("cannot start a worker process: {}", std::generic_category().message(errno));
}

/// A file with no name, to which the worker appends.
class Spool {
 public:
  Spool() : number_(::memfd_create("worker", MFD_CLOEXEC)) {
    if (number_ < 0) fail_to_fork();
    ::fcntl(number_, F_SETFL, O_APPEND);
  }
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool() { ::close(number_); }

  int number() const { return number_; }
  off_t size() const { return ::lseek(number_, 0, SEEK_END); }

  std::string tail(off_t most) const {
    const off_t end = size();
    const off_t count = std::min(end, most);
    std::string text(static_cast<std::size_t>(count), '\0');
    if (::pread(number_, text.data(), text.size(), end - count) != count) text.clear();
    return text;
  }

 private:
  int number_;
};

void append_counted(std::string& packet, std::string_view bytes) {
  const std::size_t size = bytes.size();
  packet.append(reinterpret_cast<const char*>(&size), sizeof size).append(bytes);
}

/// Leaves out a last item that was cut short.
std::vector<std::string> counted_items(std::string_view packet) {
  std::vector<std::string> items;
  for (std::size_t size = 0; packet.size() >= sizeof size; packet.remove_prefix(size)) {
    std::memcpy(&size, packet.data(), sizeof size);
    packet.remove_prefix(sizeof size);
    if (size > packet.size()) break;
    items.emplace_back(packet.substr(0, size));
  }
  return items;
}

[[noreturn]] void become_worker(const std::function<void(WorkerLink&)>& work, WorkerBoard& board,
                                const Spool& messages, const Spool& output, pid_t parent) noexcept {
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);  // it died before the signal was asked for
  // 1 rather than 0: it also stops core dumps that go to a program.
  const rlimit no_core{1, 1};
  ::setrlimit(RLIMIT_CORE, &no_core);
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::dup2(output.number(), STDOUT_FILENO);
  ::dup2(output.number(), STDERR_FILENO);
  WorkerLink link(board, messages.number());
  try {
    work(link);
    board.state = WorkerBoard::State::finished;
  } catch (const Error& error) {
    link.send({error.what()});
    board.state = WorkerBoard::State::failed;
  }
  ::_exit(0);
}

/// Leaves the child unreaped, so that its number still names its process group.
bool has_ended(pid_t child) {
  siginfo_t ending{};
  return ::waitid(P_PID, static_cast<id_t>(child), &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         ending.si_pid != 0;
}

/// False when a step passed its limit.
bool watch_worker(pid_t child, const WorkerBoard& board, const std::function<void()>& meanwhile) {
  using std::chrono::steady_clock;
  std::uint64_t steps_seen = 0;
  for (auto since = steady_clock::now(); !has_ended(child); ::usleep(2000)) {
    const std::chrono::milliseconds limit(board.limit_ms);
    if (steps_seen != board.steps_begun) {
      steps_seen = board.steps_begun;
      since = steady_clock::now();
    } else if (steady_clock::now() - since > limit) {
      return false;
    }
    meanwhile();
  }
  return true;
}

}  // namespace

void WorkerLink::begin(std::uint64_t step, std::chrono::milliseconds limit) {
  ++board_.steps_begun;
  board_.step = step;
  board_.limit_ms = limit.count();
}

void WorkerLink::describe(std::string_view activity) {
  decltype(board_.activity) text{};
  activity.copy(text.data(), text.size() - 1);
  board_.activity = text;
}

void WorkerLink::send(const WorkerMessage& message) const {
  std::string fields;
  for (const std::string& field : message) append_counted(fields, field);
  std::string packet;
  append_counted(packet, fields);
  if (::write(messages_, packet.data(), packet.size()) < 0) ::_exit(1);
}

WorkerResult run_worker(const std::function<void(WorkerLink&)>& work,
                        const std::function<void(std::string_view)>& show) {
  constexpr off_t kept_output = 2048;
  constexpr off_t max_output = 1 << 20;
  const Spool messages;
  const Spool output;
  void* page = ::mmap(nullptr, sizeof(WorkerBoard), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) fail_to_fork();
  WorkerBoard& board = *new (page) WorkerBoard;
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) fail_to_fork();
  if (child == 0) become_worker(work, board, messages, output, parent);
  ::setpgid(child, child);

  std::string shown;
  const bool in_time = watch_worker(child, board, [&] {
    if (shown != board.activity.data()) show(shown = board.activity.data());
    if (output.size() > max_output) std::ignore = ::ftruncate(output.number(), 0);
  });
  ::kill(-child, SIGKILL);
  // A process that is stuck inside a kernel driver may never end.
  board.limit_ms = 30'000;
  if (watch_worker(child, board, [] {})) ::waitpid(child, nullptr, 0);

  const WorkerBoard::State state = board.state;
  WorkerResult result{.step = board.step, .output = output.tail(kept_output)};
  ::munmap(page, sizeof(WorkerBoard));
  for (const std::string& fields : counted_items(messages.tail(messages.size()))) {
    result.messages.push_back(counted_items(fields));
  }
  if (state == WorkerBoard::State::failed) throw Error(result.messages.back().at(0));
  if (state == WorkerBoard::State::working) {
    result.end = in_time ? WorkerResult::End::crashed : WorkerResult::End::hung;
  }
  return result;
}

}  // namespace clpersona::os
