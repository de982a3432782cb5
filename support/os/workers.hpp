#pragma once

// Workers run code that may crash or hang, such as a real driver, in another process. A worker is
// this same program, started with a hidden subcommand. It shares no state with its parent, so its
// job must hold all that it needs. Only the clpersona command uses workers, never a library.

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona::os {

/// The program must call run_as_worker() when this is its first argument.
inline constexpr const char* worker_subcommand = "internal-worker";

/// The fields may hold any bytes.
using WorkerMessage = std::vector<std::string>;

struct WorkerJob {
  std::string task;  ///< selects the function that the worker runs
  std::vector<WorkerMessage> input;
};

struct WorkerResult {
  enum class End : std::uint8_t { finished, crashed, hung };

  End end = End::finished;
  std::uint64_t step = 0;  ///< the last step that the worker began
  std::vector<WorkerMessage> messages;
  std::string output;  ///< the end of what it wrote to standard output and standard error
};

using ProgressCallback = std::function<void(std::string_view activity)>;

/// Starts a worker and waits for it. Neither it nor its children outlive the call, and it is killed
/// if this process dies. Throws Error if the worker cannot start, or if its task throws one.
WorkerResult run_worker(const WorkerJob& job, const ProgressCallback& show_progress = nullptr);

/// A worker's connection to its parent.
class WorkerLink {
 public:
  /// The worker is killed unless it finishes, or begins another step, within the limit.
  virtual void begin_step(std::uint64_t step, std::chrono::milliseconds limit) = 0;
  virtual void show_progress(std::string_view activity) = 0;
  /// The message arrives even if the worker dies right afterwards.
  virtual void send(const WorkerMessage& message) = 0;

 protected:
  ~WorkerLink() = default;
};

/// Reads the job, passes it to `perform`, and ends the process without running exit handlers.
/// `arguments` are those after the subcommand. Throws Error if run_worker() did not start us.
[[noreturn]] void run_as_worker(const std::vector<std::string>& arguments,
                                void (*perform)(const WorkerJob&, WorkerLink&));

}  // namespace clpersona::os
