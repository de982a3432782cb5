#pragma once

// Runs the command on one machine after another, and counts the runs.

#include <algorithm>
#include <deque>

#include "tools/report/matrix_run.hpp"

namespace clpersona::tools {

/// More runs at once would hardly shorten a search, and would add many runs to it.
inline constexpr unsigned max_search_width = 3;

struct Trial {
  /// How the line of progress names it.
  std::string label;
  MatrixRun run;
  bool is_traced = false;
  /// The file of its calls, once it has run. Empty if the command cannot be traced.
  std::string trace;
};

/// Thrown by Trials::run() after Ctrl-C or a similar signal.
struct Interrupted {};

class Trials {
 public:
  struct Setup {
    std::vector<std::string> command;
    LaunchSettings settings;
    PassCriteria criteria;
    unsigned jobs = 1;
    /// In seconds, or 0 for none.
    unsigned timeout = 0;
  };

  /// Reads this process's standard input, which every run is given. Throws Error.
  explicit Trials(Setup setup);

  /// Runs them in parallel. The results live as long as this object.
  std::vector<const Trial*> run(std::vector<Trial> trials);

  /// A run that takes many times as long as this counts as hung.
  void expect_duration(double seconds);

  std::size_t count() const { return done_.size(); }
  std::size_t width() const { return std::min(setup_.jobs, max_search_width); }

 private:
  void run_one(Trial& trial, std::size_t number, std::size_t slot);

  Setup setup_;
  std::string input_;
  std::chrono::milliseconds time_limit_;
  Launcher launcher_;
  os::ScratchDirectory scratch_;
  std::string profiles_;
  bool can_trace_ = true;
  std::deque<Trial> done_;
};

}  // namespace clpersona::tools
