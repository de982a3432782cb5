#include "tools/explain/trials.hpp"

#include <algorithm>

#include "persona/json/profile_writer.hpp"
#include "support/os/interruption.hpp"
#include "support/text.hpp"
#include "tools/run/parallel.hpp"

namespace clpersona::tools {

Trials::Trials(Setup setup)
    : setup_(std::move(setup)),
      input_(os::read_waiting_input(std::size_t{256} << 20)),
      time_limit_(std::chrono::seconds(setup_.timeout)),
      launcher_(setup_.settings, Launcher::Lifetime::one_command) {
  os::relay_interruptions();
  profiles_ = scratch_.add_unlisted_folder();
}

void Trials::expect_duration(double seconds) {
  // Generous, since runs compete for the processors and compile their kernels anew.
  constexpr double factor = 20;
  constexpr double margin = 30;
  const auto limit = std::chrono::seconds(static_cast<int>(factor * seconds + margin));
  if (setup_.timeout != 0 && limit < time_limit_) time_limit_ = limit;
}

void Trials::run_one(Trial& trial, std::size_t number, std::size_t slot) {
  MatrixRun& run = trial.run;
  run.log = format("{}/{}.log", scratch_.path(), number);
  trial.trace = trial.is_traced && can_trace_ ? format("{}/{}.jsonl", scratch_.path(), number) : "";
  // The launcher would keep every hybrid in the user's cache.
  if (run.machine.file.empty()) {
    run.machine.file = format("{}/{}.json", profiles_, number);
    os::write_file(run.machine.file, profile_text(run.machine.profile, persona::Borrowed::copy),
                   os::Durability::disposable);
    os::make_public(run.machine.file);
  }
  run.run({.arguments = setup_.command, .input = input_, .time_limit = time_limit_}, launcher_,
          trial.trace, setup_.criteria, slot);
  if (os::interruption() != 0) return;
  os::write_standard_error(format("[run {}] {}: {}\n", number, printable_line(trial.label),
                                  run.verdict.passed() ? "passes" : "fails"));
}

std::vector<const Trial*> Trials::run(std::vector<Trial> trials) {
  const std::size_t first = done_.size();
  std::vector<const Trial*> results;
  results.reserve(trials.size());
  for (Trial& trial : trials) results.push_back(&done_.emplace_back(std::move(trial)));
  in_parallel(results.size(), std::min<std::size_t>(setup_.jobs, results.size()),
              [&](std::size_t index, std::size_t slot) {
                run_one(done_[first + index], first + index + 1, slot);
              });
  if (os::interruption() != 0) throw Interrupted();
  // A command that hides the trace from its processes fails only because we asked for one.
  const auto lost_trace = [](const Trial* trial) {
    return !trial->trace.empty() && !trial->run.verdict.journal.losses.empty();
  };
  if (std::ranges::none_of(results, lost_trace)) return results;
  can_trace_ = false;
  return run({done_.begin() + static_cast<std::ptrdiff_t>(first), done_.end()});
}

}  // namespace clpersona::tools
