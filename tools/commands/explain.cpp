#include <iostream>

#include "persona/catalogue/catalogue.hpp"
#include "persona/catalogue/profile_loader.hpp"
#include "support/os/host.hpp"
#include "support/os/interruption.hpp"
#include "support/text.hpp"
#include "tools/common/output_files.hpp"
#include "tools/explain/explanation.hpp"
#include "tools/explain/search.hpp"
#include "tools/run/parallel.hpp"

namespace clpersona::tools {
namespace {

struct ExplainRequest {
  std::string good;
  std::string bad;
  std::string output;
  Trials::Setup setup{.jobs = std::min(os::available_processors(), max_search_width),
                      .timeout = 600};
};

/// Why there is no cause to print.
struct NoCause {
  std::string text;
};

/// `profiles` are the files of the two personas.
void check_explain_request(ExplainRequest& request, const std::vector<std::string>& profiles) {
  Trials::Setup& setup = request.setup;
  setup.criteria.check();
  check_parallel_command(setup.command, setup.jobs);
  for (const std::string& path : {request.output, setup.settings.trace}) {
    if (path.empty()) continue;
    for (const std::string& file : profiles) {
      if (are_same_file(path, file))
        fail("{}: this file is part of one of the two personas; choose another name", path);
    }
    setup.criteria.check_is_not_baseline(path);
    os::check_can_write_file(path);
  }
  check_profile_file(request.output);
  check_report_file(setup.settings.trace);
  if (are_same_file(request.output, setup.settings.trace))
    fail("{}: -o and --trace name the same file", request.output);
  if (!request.output.empty() && os::is_special_file(profiles[0]))
    fail("{}: the profile of -o cannot extend this, since it is not a regular file", request.good);
}

Trial persona_trial(const std::string& argument, persona::Profile profile, const Edits& edits) {
  Trial trial{.run = {edited_machine(std::move(profile), persona::find_persona(argument), edits)},
              .is_traced = true};
  trial.label = trial.run.machine.profile.name;
  return trial;
}

class Investigation {
 public:
  Investigation(const ExplainRequest& request, persona::Profile good, persona::Profile bad)
      : request_(request),
        edits_(request.setup.settings.edits),
        unedited_good_(std::move(good)),
        good_(persona_trial(request.good, unedited_good_, edits_)),
        bad_(persona_trial(request.bad, std::move(bad), edits_)),
        trials_(request.setup) {
    if (good_.label == bad_.label)
      std::tie(good_.label, bad_.label) = std::tie(request.good, request.bad);
  }

  /// Throws NoCause.
  void explain() {
    const std::vector<const Trial*> first = trials_.run({good_, bad_});
    const MatrixRun& good = first[0]->run;
    const MatrixRun& bad = first[1]->run;
    check_premise(*first[0], *first[1]);
    const bool hangs = bad.verdict.ending.end == os::ProcessResult::End::timed_out;
    trials_.expect_duration(std::max(good.seconds, hangs ? 0 : bad.seconds));

    const Layout layout(good.machine.profile, bad.machine.profile,
                        good.verdict.journal.used_devices, bad.verdict.journal.used_devices);
    const Hybrids hybrids(unedited_good_, edits_, layout);
    Search search(hybrids, layout, trials_, *first[0], *first[1]);
    const Search::Result result = search.find_cause();
    bad_.is_traced = false;
    const std::vector<const Trial*> again = repeat({&good_, &good_, &bad_}, {true, true, false});
    if (result.end != Search::Result::End::found) give_up(result, *again[2]);

    Explanation explanation{good_.label, bad_.label};
    const Hybrid hybrid = confirm(hybrids, search, result.cause, explanation);
    explanation.partings =
        find_partings(again[1]->trace, again[0]->trace, explanation.failure->trace);
    explanation.facts = layout.changed_lists(result.cause);
    for (const std::size_t index : std::set(result.cause.begin(), result.cause.end())) {
      if (index < layout.steps().size()) continue;
      Difference& fact = explanation.facts.emplace_back(hybrids.differences()[index]);
      fact.name.insert(0, number_prefix(fact, hybrid.arrangement));
    }
    report(explanation, hybrids.after_user_edits(hybrid.edits));
    std::cout << format("\nThis took {}, among {}.\n", counted(trials_.count(), "run"),
                        counted(hybrids.differences().size(), "difference"));
  }

 private:
  [[noreturn]] void call_flaky(const std::string& label) const {
    throw NoCause{format("The command is flaky: it has both passed and failed on {}.{}\n",
                         printable_line(label),
                         request_.setup.jobs > 1
                             ? "\nIf its runs disturb each other, as by writing one file, add -j 1."
                             : "")};
  }

  /// Runs them again. Throws NoCause unless each passes or fails as it did.
  std::vector<const Trial*> repeat(const std::vector<const Trial*>& earlier,
                                   const std::vector<bool>& passed) {
    std::vector<Trial> trials;
    trials.reserve(earlier.size());
    for (const Trial* trial : earlier) trials.push_back(*trial);
    std::vector<const Trial*> results = trials_.run(std::move(trials));
    for (std::size_t at = 0; at < results.size(); ++at) {
      if (results[at]->run.verdict.passed() != passed[at]) call_flaky(results[at]->label);
    }
    return results;
  }

  void check_premise(const Trial& good, const Trial& bad) {
    const bool good_passes = good.run.verdict.passed();
    const bool bad_passes = bad.run.verdict.passed();
    if (good_passes && !bad_passes) return;
    const Trial& surprise = good_passes ? bad : good;
    // A hang is not worth waiting for again. The others run alone, in case runs disturb each other.
    const bool hangs = surprise.run.verdict.ending.end == os::ProcessResult::End::timed_out;
    for (int count = 0; count < 2 && !hangs; ++count) repeat({&surprise}, {good_passes});
    std::string text = format("The command {} on {}{}", good_passes ? "passes" : "fails",
                              printable_line(surprise.label),
                              good_passes ? " too, so there is nothing to explain.\n"
                                          : ", where it should pass: " + failure_report(good));
    for (const std::string& note : surprise.run.verdict.notes)
      text += format("Note: {}\n", printable_line(note));
    if (const std::string& advice = surprise.run.verdict.advice; !advice.empty())
      text += printable_line(advice) + '\n';
    if (!good_passes && bad_passes)
      text += format("It passes on {}. Are the two personas swapped?\n", printable_line(bad.label));
    throw NoCause{text};
  }

  [[noreturn]] void give_up(const Search::Result& result, const Trial& bad) const {
    if (result.end == Search::Result::End::contradictory) call_flaky("the same facts");
    if (result.end == Search::Result::End::too_large)
      throw NoCause{format("No cause was found: it has more than {} facts.\n", max_cause_size)};
    throw NoCause{format(
        "No cause was found: with every fact of {1}, {0} does not fail in the same way.\n"
        "Edits cannot carry over a persona's name, its recorded programs and results, its entries "
        "in a baseline,\nor which of its facts are inferred.\nThe failure on {1}: {2}",
        printable_line(good_.label), printable_line(bad_.label), failure_report(bad))};
  }

  /// Returns the simplest hybrid that fails for this cause, after it has done so twice more.
  Hybrid confirm(const Hybrids& hybrids, const Search& search, const Choice& cause,
                 Explanation& explanation) {
    const auto run_traced = [&](const Hybrid& hybrid) {
      Trial trial = search.trial_of(hybrid, good_.label + " with the cause");
      trial.is_traced = true;
      return trials_.run({trial})[0];
    };
    Hybrid hybrid = hybrids.brief(cause);
    const Trial* failure = run_traced(hybrid);
    if (search.resemblance_of(hybrid, failure->run.verdict) == Resemblance::none) {
      Hybrid exact = hybrids.exact(cause);
      if (exact.edits.assignments != hybrid.edits.assignments) failure = run_traced(exact);
      hybrid = std::move(exact);
    }
    if (failure->run.verdict.passed()) call_flaky(failure->label);
    explanation.failure = repeat({failure}, {false})[0];
    return hybrid;
  }

  void report(Explanation& explanation, const Edits& edits) const {
    Trials::Setup shown = request_.setup;
    shown.settings.edits = edits;
    shown.settings.trace.clear();
    std::vector<std::string>& words = explanation.command;
    words = arguments_of(joined({shown.settings.options(), shown.criteria.gate_options()}));
    words.insert(words.begin(), {"clpersona", "run", "-p", request_.good});
    words.emplace_back("--");
    words.insert(words.end(), shown.command.begin(), shown.command.end());
    std::cout << explanation_text(explanation) << std::flush;
    if (const std::string& path = request_.output; !path.empty())
      os::write_file(path, cause_profile_text(explanation, request_.good, edits, path));
    if (const std::string& path = request_.setup.settings.trace;
        !path.empty() && !explanation.failure->trace.empty())
      os::write_file(path, os::read_file(explanation.failure->trace, SIZE_MAX));
  }

  const ExplainRequest& request_;
  const Edits& edits_;
  persona::Profile unedited_good_;
  Trial good_;
  Trial bad_;
  Trials trials_;
};

int run_explain(ExplainRequest& request) {
  persona::ProfileLoader loader;
  persona::Profile good = loader.load(request.good);
  persona::Profile bad = loader.load(request.bad);
  check_explain_request(request, loader.files());
  try {
    Investigation(request, std::move(good), std::move(bad)).explain();
    return 0;
  } catch (const NoCause& reason) {
    std::cout << reason.text;
    return 1;
  } catch (const Interrupted&) {
    os::end_by_interruption();
    return 128 + os::interruption();
  }
}

}  // namespace

Command explain_command() {
  const auto request = std::make_shared<ExplainRequest>();
  Trials::Setup& setup = request->setup;
  return {.name = "explain",
          .summary = "Find the smallest difference between two personas that makes a command fail",
          .examples = {"clpersona explain nvidia-h100 amd-rx6800xt -- ./app",
                       "clpersona explain pocl customer.json --execute -o cause.json -- ./app"},
          .options = joined(
              {{{"GOOD", &request->good, "A persona on which the command passes", "", true},
                {"BAD", &request->bad, "A persona on which it fails", "", true},
                {"-o,--output", &request->output, "Save the cause as a small profile", "FILE"},
                {"-j,--jobs", &setup.jobs, "The most runs at once (default: one per core, up to 3)",
                 "N"},
                {"--timeout", &setup.timeout,
                 "The time limit for each run; 0 for none (default: 600)", "SECONDS"}},
               setup.settings.options(),
               setup.criteria.gate_options(),
               {{"COMMAND", &setup.command, "The command to run, after --", "", true}}}),
          .run = [request] { return run_explain(*request); },
          .failure_status = 2};
}

}  // namespace clpersona::tools
