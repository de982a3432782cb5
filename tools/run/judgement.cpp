#include "tools/run/judgement.hpp"

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace clpersona::tools {
namespace {

BaselineEntry ending_entry(const os::ProcessResult& ending) {
  using End = os::ProcessResult::End;
  constexpr int signal_status_base = 128;
  if (ending.end == End::timed_out) return entry_of({fails_kind, "timeout"});
  return ending.end == End::signalled
             ? entry_of({fails_kind, "signal", std::to_string(ending.status - signal_status_base)})
             : entry_of({fails_kind, "exit", std::to_string(ending.status)});
}

bool is_gap_or_guess(const JournalFinding& finding) {
  return finding.kind == "unmodelled" || finding.kind == "inferred";
}

std::string advice_for(const JournalFinding& doubt) {
  if (doubt.kind == "unmodelled") {
    return "This is a gap in clpersona, so the real device may well pass.";
  }
  return "This rests on a guess. Try the --set that it names, or ask for a `clpersona record` of "
         "the real driver.";
}

class Judgement {
 public:
  Judgement(const PassCriteria& criteria, Verdict& verdict)
      : criteria_(criteria),
        verdict_(verdict),
        journal_(verdict.journal),
        denied_(criteria.denied()) {
    verdict.observed = {baseline_word(verdict.persona), baseline_word(criteria.test_name)};
    known_ = KnownEntries(criteria.known, verdict.observed);
  }

  void make() {
    for (const std::string& loss : std::set(journal_.losses.begin(), journal_.losses.end())) {
      verdict_.failures.push_back("the run could not be checked in full: " + loss);
    }
    check_findings();
    check_unrun_kernels();
    check_leaks();
    check_launch_count();
    check_ending();
    add_notes();
    if (!verdict_.passed() && journal_.losses.empty()) find_doubt();
  }

 private:
  bool denies(std::string_view kind) const { return std::ranges::count(denied_, kind) != 0; }

  /// Notes that it occurred. Returns whether the baseline lacks it.
  bool add_occurrence(const BaselineEntry& entry) {
    verdict_.observed.entries.push_back(entry);
    if (!criteria_.new_baseline.empty() || known_.accepts(entry)) return false;
    const std::string& kind = entry.words[0];
    if (denies(kind) || kind == fails_kind) {
      verdict_.denied_entries.push_back(entry);
    } else {
      undenied_kinds_.insert(kind);
    }
    return true;
  }

  void check_findings() {
    std::map<std::string, std::vector<std::size_t>> new_by_kind;
    for (std::size_t index = 0; index < journal_.findings.size(); ++index) {
      const JournalFinding& finding = journal_.findings[index];
      if (!add_occurrence(finding_entry(finding))) continue;
      verdict_.new_findings.push_back(index);
      new_by_kind[finding.kind].push_back(index);
    }
    for (const std::string& kind : denied_) {
      const std::vector<std::size_t>& found = new_by_kind[kind];
      if (found.empty()) continue;
      verdict_.failures.push_back(
          format("--deny {}: {}{}", kind, finding_text(journal_.findings[found[0]]),
                 found.size() > 1 ? format(" (and {} more)", found.size() - 1) : ""));
    }
  }

  void check_unrun_kernels() {
    const persona::RunCounters& counters = journal_.counters;
    std::set<std::string> kernels = journal_.unrun_kernels;
    if (kernels.empty() && counters.launches_run < counters.launches) kernels.insert("(unnamed)");
    std::vector<std::string> names;
    std::ranges::copy_if(kernels, std::back_inserter(names), [&](const std::string& kernel) {
      return add_occurrence(entry_of({unrun_kind, kernel}));
    });
    if (names.empty() || !denies(unrun_kind)) return;
    verdict_.failures.push_back(
        format("--deny unrun: a launch of {} did not run{}", names[0],
               names.size() > 1 ? format(" (and {} more)", names.size() - 1) : ""));
  }

  void check_leaks() {
    std::vector<std::string> items;
    for (const auto& [type, count] : journal_.leaks) {
      BaselineEntry entry = entry_of({leaks_kind, type});
      entry.leaked = count;
      if (!add_occurrence(entry)) continue;
      std::uint64_t allowed = 0;
      for (const BaselineLine* line : known_.lines_for(entry)) {
        allowed = std::max(allowed, line->entry.leaked.value_or(0));
      }
      items.push_back(format("{} {}{}", count, type,
                             allowed == 0 ? "" : format(" (the baseline allows {})", allowed)));
    }
    if (items.empty() || !denies(leaks_kind)) return;
    verdict_.failures.push_back("--deny leaks: never released: " + join(items, ", "));
  }

  void check_launch_count() {
    const std::uint64_t launches = journal_.counters.launches;
    if (launches >= criteria_.expected_launches) return;
    const std::string text = format("--expect-launches {}: the command launched {}",
                                    criteria_.expected_launches, launches);
    if (add_occurrence(entry_of({fails_kind, "expect-launches"}))) {
      verdict_.failures.push_back(text);
    } else {
      accept_failure(text);
    }
  }

  void check_ending() {
    const os::ProcessResult& ending = verdict_.ending;
    const bool is_new_failure = !ending.succeeded() && add_occurrence(ending_entry(ending));
    if (!ending.succeeded() && !is_new_failure) accept_failure(ending.ending());
    // Such a run may have stopped before it came to what the baseline lists.
    verdict_.observed.is_complete = !is_new_failure && journal_.losses.empty();
    if (is_new_failure) verdict_.is_known_failure = false;
  }

  void accept_failure(const std::string& text) {
    verdict_.is_known_failure = true;
    verdict_.notes.push_back("known failure: " + text);
  }

  void add_notes() {
    std::vector<std::string>& notes = verdict_.notes;
    if (!journal_.survivors.empty() && verdict_.ending.succeeded()) {
      notes.push_back(format("{} is still running, and what it does from now on is not checked",
                             journal_.survivors.front()));
    }
    if (journal_.counters.processes == 0 && journal_.losses.empty()) {
      notes.emplace_back("the command never touched OpenCL");
    }
    if (std::string unrun = unrun_launches_note(journal_.counters); !unrun.empty()) {
      notes.push_back(std::move(unrun));
    }
    for (const std::string& rule : verdict_.rules) {
      if (std::ranges::count(journal_.fired_rules, rule) != 0) continue;
      const bool is_loader_call = lower_case(rule).starts_with("clgetplatformids");
      notes.push_back(format("--fail {} never fired{}", rule,
                             is_loader_call ? ": the loader answers that call itself" : ""));
    }
    if (!criteria_.baseline.empty() && denied_.empty() && !undenied_kinds_.empty()) {
      notes.push_back(format("the baseline lacks some entries, which --deny {} would fail",
                             join({undenied_kinds_.begin(), undenied_kinds_.end()}, ",")));
    }
  }

  /// A call that a guess refuses has two findings in a row.
  bool rests_on_guess(std::size_t index) const {
    const std::vector<JournalFinding>& findings = journal_.findings;
    return findings[index].kind == "rejected" && index + 1 < findings.size() &&
           findings[index + 1].kind == "inferred" &&
           findings[index + 1].function == findings[index].function;
  }

  /// A gap that the baseline accepts raises no doubt: the command used to pass in spite of it.
  void find_doubt() {
    const persona::RunCounters& counters = journal_.counters;
    const bool lacks_executor = counters.launches_tried == 0 && !journal_.unrun_kernels.empty();
    if (lacks_executor) verdict_.advice = "No kernel ran. Add --execute to run them.";
    for (const std::size_t index : verdict_.new_findings) {
      const JournalFinding& finding = journal_.findings[index];
      if (is_gap_or_guess(finding)) {
        verdict_.doubt = index;
        verdict_.advice = advice_for(finding);
        return;
      }
      // The run had failed before anything was in doubt.
      if (denies(finding.kind) && !rests_on_guess(index)) return;
    }
  }

  const PassCriteria& criteria_;
  Verdict& verdict_;
  const Journal& journal_;
  std::vector<std::string> denied_;
  KnownEntries known_;
  std::set<std::string> undenied_kinds_;
};

}  // namespace

void judge(const PassCriteria& criteria, Verdict& verdict) { Judgement(criteria, verdict).make(); }

BaselineEntry finding_entry(const JournalFinding& finding) {
  return entry_of({finding.kind, finding.function, finding.error, finding.cause, finding.subject});
}

std::vector<std::string> denied_entry_lines(const Verdict& verdict) {
  constexpr std::size_t max_lines = 5;
  std::vector<std::string> lines;
  std::set<std::string> seen;
  for (const BaselineEntry& entry : verdict.denied_entries) {
    if (seen.insert(entry.text()).second && lines.size() < max_lines) lines.push_back(entry.text());
  }
  if (seen.size() > max_lines) lines.back() = format("{} more", seen.size() - max_lines + 1);
  return lines;
}

std::string finding_text(const JournalFinding& finding) {
  return finding.function + ": " + finding.message;
}

}  // namespace clpersona::tools
