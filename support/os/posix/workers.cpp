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
#include <climits>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <memory>

#include "support/error.hpp"
#include "support/os/posix/descriptor.hpp"
#include "support/os/posix/spawner.hpp"
#include "support/text.hpp"

// Parent and worker share one file in memory, the channel, whose descriptor is the worker's only
// argument. It holds a WorkerStatus, then the job, then the messages that the worker appends.

namespace clpersona::os {
namespace {

/// Both processes map this, so that beginning a step costs no system call.
struct WorkerStatus {
  enum class State : std::uint8_t { starting, working, finished, failed };

  pid_t parent = ::getpid();
  std::atomic<State> state = State::starting;
  std::atomic<std::uint64_t> step = 0;
  std::atomic<std::uint64_t> steps_begun = 0;
  std::atomic<std::int64_t> limit_ms = 60'000;
  std::atomic<int> send_error = 0;  ///< errno, if a message could not be written
  std::array<char, 160> activity{};
};

[[noreturn]] void fail_to_start_worker() { fail_to_start("a worker process", errno); }

struct UnmapStatus {
  void operator()(WorkerStatus* status) const { ::munmap(status, sizeof *status); }
};

std::unique_ptr<WorkerStatus, UnmapStatus> map_status(int channel) {
  void* page =
      ::mmap(nullptr, sizeof(WorkerStatus), PROT_READ | PROT_WRITE, MAP_SHARED, channel, 0);
  if (page == MAP_FAILED) fail_to_start_worker();
  return {static_cast<WorkerStatus*>(page), {}};
}

/// A nameless file to which all writes are appended.
Descriptor memory_file(off_t size) {
  Descriptor file = above_child_descriptors(::memfd_create("worker", MFD_CLOEXEC));
  const WriteSignalGuard signals;
  if (!file.is_open() || ::ftruncate(file.number(), size) != 0) fail_to_start_worker();
  ::fcntl(file.number(), F_SETFL, O_APPEND);
  return file;
}

off_t size_of_file(int file) { return ::lseek(file, 0, SEEK_END); }

std::string read_to_end(int file, off_t start) {
  const off_t count = std::max<off_t>(size_of_file(file) - start, 0);
  std::string text(static_cast<std::size_t>(count), '\0');
  if (::pread(file, text.data(), text.size(), start) != count) text.clear();
  return text;
}

std::string length_prefixed(std::string_view bytes) {
  const std::size_t size = bytes.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(bytes);
}

/// Omits a last item that is incomplete, because its writer died.
std::vector<std::string> split_length_prefixed(std::string_view bytes) {
  std::vector<std::string> items;
  for (std::size_t size = 0; bytes.size() >= sizeof size; bytes.remove_prefix(size)) {
    std::memcpy(&size, bytes.data(), sizeof size);
    bytes.remove_prefix(sizeof size);
    if (size > bytes.size()) break;
    items.emplace_back(bytes.substr(0, size));
  }
  return items;
}

std::string encode_message(const WorkerMessage& message) {
  std::string fields;
  for (const std::string& field : message) fields += length_prefixed(field);
  return length_prefixed(fields);
}

std::vector<WorkerMessage> read_messages(int channel, off_t start) {
  std::vector<WorkerMessage> messages;
  for (const std::string& fields : split_length_prefixed(read_to_end(channel, start))) {
    messages.push_back(split_length_prefixed(fields));
  }
  return messages;
}

void write_job(int channel, const WorkerJob& job) {
  std::string bytes = encode_message({job.task});
  for (const WorkerMessage& message : job.input) bytes += encode_message(message);
  if (!write_all(channel, bytes)) fail_to_start_worker();
}

/// The resolved path is preferred, since the process takes its name from it. The link itself still
/// works after the program's file has been removed or replaced.
std::string own_executable() {
  constexpr const char* link = "/proc/self/exe";
  std::error_code removed;
  const std::string path = std::filesystem::canonical(link, removed);
  return removed ? link : path;
}

pid_t start_worker(int channel, int output) {
  Spawner spawner;
  spawner.lead_new_process_group();
  spawner.hand_over(above_child_descriptors(::open("/dev/null", O_RDONLY | O_CLOEXEC)),
                    STDIN_FILENO);
  spawner.share(output, STDOUT_FILENO);
  spawner.share(output, STDERR_FILENO);
  spawner.share(channel, channel);
  const std::string program = own_executable();
  return spawner.spawn(program, {program, worker_subcommand, std::to_string(channel)}, {});
}

/// Does not reap the child, so that its id still names its process group.
bool has_ended(pid_t child) {
  siginfo_t ending{};
  return ::waitid(P_PID, static_cast<id_t>(child), &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         ending.si_pid != 0;
}

/// Returns false if a step exceeds its time limit.
bool wait_for_worker(pid_t child, const WorkerStatus& status, const std::function<void()>& poll) {
  using std::chrono::steady_clock;
  std::uint64_t steps_seen = 0;
  for (auto since = steady_clock::now(); !has_ended(child); ::usleep(2000)) {
    const std::chrono::milliseconds limit(status.limit_ms);
    if (steps_seen != status.steps_begun) {
      steps_seen = status.steps_begun;
      since = steady_clock::now();
    } else if (steady_clock::now() - since > limit) {
      return false;
    }
    poll();
  }
  return true;
}

class ChannelLink final : public WorkerLink {
 public:
  ChannelLink(int channel, WorkerStatus& status) : channel_(channel), status_(status) {}

  void begin_step(std::uint64_t step, std::chrono::milliseconds limit) override {
    ++status_.steps_begun;
    status_.step = step;
    status_.limit_ms = limit.count();
  }

  void show_progress(std::string_view activity) override {
    decltype(status_.activity) text{};
    activity.copy(text.data(), text.size() - 1);
    status_.activity = text;
  }

  void send(const WorkerMessage& message) override {
    if (write_all(channel_, encode_message(message))) return;
    status_.send_error = errno;
    ::_exit(1);
  }

 private:
  int channel_;
  WorkerStatus& status_;
};

/// Checks the descriptor before anything is written to it, in case a user typed the subcommand.
int inherited_channel(const std::vector<std::string>& arguments) {
  const auto number = arguments.size() == 1 ? parse_unsigned(arguments[0]) : std::nullopt;
  const int channel = number && *number <= INT_MAX ? static_cast<int>(*number) : -1;
  std::error_code closed;
  const std::string name =
      std::filesystem::read_symlink(format("/proc/self/fd/{}", channel), closed);
  if (!name.starts_with("/memfd:worker")) {
    fail("{} is not for direct use: clpersona starts it when it needs a worker", worker_subcommand);
  }
  ::fcntl(channel, F_SETFD, FD_CLOEXEC);
  return channel;
}

/// An exception other than Error terminates the worker, which then counts as crashed.
[[noreturn]] void perform_job(int channel, WorkerStatus& status,
                              void (*perform)(const WorkerJob&, WorkerLink&)) noexcept {
  const std::vector<WorkerMessage> input = read_messages(channel, sizeof status);
  const WorkerJob job{input.at(0).at(0), {input.begin() + 1, input.end()}};
  ChannelLink link(channel, status);
  status.state = WorkerStatus::State::working;
  try {
    perform(job, link);
    status.state = WorkerStatus::State::finished;
  } catch (const Error& error) {
    link.send({error.what()});
    status.state = WorkerStatus::State::failed;
  }
  ::_exit(0);
}

}  // namespace

WorkerResult run_worker(const WorkerJob& job, const ProgressCallback& show_progress) {
  using State = WorkerStatus::State;
  constexpr off_t kept_output = 2048;
  constexpr off_t max_output = 1 << 20;
  const Descriptor output = memory_file(0);
  const Descriptor channel = memory_file(sizeof(WorkerStatus));
  const auto status = map_status(channel.number());
  std::construct_at(status.get());
  write_job(channel.number(), job);
  const off_t messages_start = size_of_file(channel.number());
  const pid_t child = start_worker(channel.number(), output.number());

  std::string shown;
  const bool in_time = wait_for_worker(child, *status, [&] {
    if (show_progress && shown != status->activity.data()) {
      show_progress(shown = status->activity.data());
    }
    if (size_of_file(output.number()) > max_output) std::ignore = ::ftruncate(output.number(), 0);
  });
  ::kill(-child, SIGKILL);
  // A process that is stuck inside a kernel driver may never end.
  status->limit_ms = 30'000;
  if (wait_for_worker(child, *status, [] {})) ::waitpid(child, nullptr, 0);

  const off_t output_start = std::max<off_t>(size_of_file(output.number()) - kept_output, 0);
  WorkerResult result{.step = status->step,
                      .messages = read_messages(channel.number(), messages_start),
                      .output = read_to_end(output.number(), output_start)};
  const State state = status->state;
  // These two must not be recorded as a driver's crash.
  if (status->send_error != 0) {
    fail("a worker process cannot pass on its results: {}", error_text(status->send_error));
  }
  if (state == State::starting) {
    fail("a worker process ended before it read its job\n{}", trim(result.output));
  }
  if (state == State::failed) throw Error(result.messages.back().at(0));
  if (state == State::working) {
    result.end = in_time ? WorkerResult::End::crashed : WorkerResult::End::hung;
  }
  return result;
}

void run_as_worker(const std::vector<std::string>& arguments,
                   void (*perform)(const WorkerJob&, WorkerLink&)) {
  const int channel = inherited_channel(arguments);
  const auto status = map_status(channel);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != status->parent) ::_exit(1);  // the parent died before the line above
  // A limit of 1, unlike 0, also stops core dumps that are piped to a program.
  const rlimit no_core{1, 1};
  ::setrlimit(RLIMIT_CORE, &no_core);
  perform_job(channel, *status, perform);
}

}  // namespace clpersona::os
