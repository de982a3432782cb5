#include <algorithm>
#include <iostream>

#include "support/error.hpp"
#include "support/os/files.hpp"
#include "support/os/interruption.hpp"
#include "support/text.hpp"
#include "tools/report/run_report.hpp"
#include "tools/run/judgement.hpp"
#include "tools/run/launch.hpp"

namespace clpersona::tools {
namespace {

// The same exit statuses as env(1).
constexpr int own_failure_status = 125;
constexpr int cannot_execute_status = 126;
constexpr int not_found_status = 127;
// Automake and Meson take this status for a skipped test.
constexpr int skipped_status = 77;

struct RunRequest {
  std::vector<std::string> personas;
  LaunchSettings settings;
  PassCriteria criteria;
  std::vector<std::string> command;
};

void print_message(const std::string& line) { std::cerr << message_line(line); }

void print_verdict(const Verdict& verdict, const PassCriteria& criteria) {
  for (const std::string& note : verdict.notes) print_message(note);
  for (const std::string& failure : verdict.failures) print_message("failed: " + failure);
  if (!criteria.baseline.empty()) {
    for (const std::string& entry : denied_entry_lines(verdict)) {
      print_message("not in the baseline: " + entry);
    }
  }
  if (!verdict.doubt) return;
  print_message(format("inconclusive: the failure followed {}",
                       finding_text(verdict.journal.findings[*verdict.doubt])));
  print_message(verdict.advice);
}

int exit_status(const Verdict& verdict, const PassCriteria& criteria) {
  if (verdict.passed()) return 0;
  if (verdict.doubt && criteria.skips_inconclusive()) return skipped_status;
  return verdict.ending.succeeded() ? 1 : verdict.ending.status;
}

int run_under_persona(RunRequest& run) {
  run.criteria.read_environment();
  run.criteria.check();
  const Machine machine = load_machine(run.personas, run.settings.edits);
  os::relay_interruptions();
  Launcher launcher(run.settings, Launcher::Lifetime::one_command);
  const os::ProcessRequest request{.arguments = run.command,
                                   .environment = launcher.variables(machine, run.settings.trace),
                                   .output = {os::Stream::Kind::inherited},
                                   .errors = {os::Stream::Kind::inherited},
                                   .foreground = true,
                                   .signal_target = &os::relay_slot(0)};
  if (os::interruption() != 0) return 128 + os::interruption();
  Verdict verdict;
  try {
    verdict = run_and_check(request, machine, run.settings.trace, run.criteria,
                            !run.criteria.report.empty());
  } catch (const os::CannotStart& error) {
    print_message(error.what());
    // The report is still written, or an earlier one would stand for this run.
    verdict = {.persona = machine.profile.name,
               .command = run.command,
               .ending = {.status = error.is_missing ? not_found_status : cannot_execute_status},
               .observed = {.is_complete = false}};
  }
  if (!verdict.journal.survivors.empty()) launcher.keep_files();
  const std::span observed(&verdict.observed, 1);
  if (os::interruption() != 0) {
    // A baseline accepts no failure that the user has caused, and learns nothing from half a run.
    verdict.is_known_failure = false;
    if (!verdict.ending.succeeded()) verdict.doubt.reset();
    if (!run.criteria.new_baseline.empty()) {
      verdict.notes.push_back(
          format("{} is not written, since the run was interrupted", run.criteria.new_baseline));
    }
  } else if (run.criteria.new_baseline.empty()) {
    std::ranges::move(stale_entry_notes(run.criteria.known, observed, /*includes_patterns=*/true),
                      std::back_inserter(verdict.notes));
  } else if (verdict.observed.is_complete) {
    verdict.notes.push_back(
        update_baseline(run.criteria.new_baseline, observed, /*are_all_runs=*/false));
  }
  print_verdict(verdict, run.criteria);
  if (!run.criteria.report.empty())
    os::write_file(run.criteria.report, report_text(verdict) + "\n");
  return exit_status(verdict, run.criteria);
}

}  // namespace

Command run_command() {
  const auto run = std::make_shared<RunRequest>();
  return {
      .name = "run",
      .summary = "Run a command on a persona's machine",
      .examples = {"clpersona run -p nvidia-h100 -- clinfo -l",
                   "clpersona run -p intel-uhd630 -p nvidia-h100 -- ./app",
                   "clpersona run -p nvidia-h100 --without cl_khr_fp64 --deny rejected -- ./app",
                   "clpersona run -p lab.json --fail clCreateBuffer=CL_OUT_OF_RESOURCES,nth=3 -- "
                   "./app"},
      .options = joined({{persona_option(run->personas)},
                         run->settings.options(),
                         run->criteria.options(),
                         {{"COMMAND", &run->command, "The command to run, after --", "", true}}}),
      .run =
          [run] {
            const int status = run_under_persona(*run);
            if (os::interruption() != 0 && status == 128 + os::interruption()) {
              os::end_by_interruption();
            }
            return status;
          },
      .failure_status = own_failure_status};
}

}  // namespace clpersona::tools
