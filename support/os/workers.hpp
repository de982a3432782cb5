#pragma once

// Code that may crash or never return, run in a forked copy of this process. For programs of our
// own that have one thread, never for a library inside an application.

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona::os {

using WorkerMessage = std::vector<std::string>;

struct WorkerBoard;

/// The worker's line to its parent.
class WorkerLink {
 public:
  WorkerLink(WorkerBoard& board, int messages) : board_(board), messages_(messages) {}

  /// Names what comes next. The worker is killed unless it begins another step within the limit.
  void begin(std::uint64_t step, std::chrono::milliseconds limit);
  /// What the parent shows as progress.
  void describe(std::string_view activity);
  /// It arrives even if the worker dies right after.
  void send(const WorkerMessage& message) const;

 private:
  WorkerBoard& board_;
  int messages_;
};

struct WorkerResult {
  enum class End : std::uint8_t { finished, crashed, hung };

  End end = End::finished;
  std::uint64_t step = 0;  ///< the last that it began
  std::vector<WorkerMessage> messages;
  std::string output;  ///< the end of what it wrote to standard output and error
};

/// Runs `work` to its end; neither it nor its children outlive the call. An Error that it throws is
/// thrown again here. `show` is called in this process whenever the activity changes.
WorkerResult run_worker(const std::function<void(WorkerLink&)>& work,
                        const std::function<void(std::string_view)>& show);

}  // namespace clpersona::os
