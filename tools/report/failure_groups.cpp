#include "tools/report/failure_groups.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "support/text.hpp"
#include "tools/common/escaping.hpp"
#include "tools/report/failure_correlation.hpp"
#include "tools/run/judgement.hpp"

namespace clpersona::tools {
namespace {

using Runs = std::vector<const MatrixRun*>;

/// Looking for correlations takes some milliseconds for each group.
constexpr std::size_t max_compared_groups = 12;
constexpr std::size_t max_correlations = 3;
/// Of more than this, the first few would be an arbitrary choice.
constexpr std::size_t max_telling_correlations = 9;

struct Cause {
  std::string key;
  std::string text;
  /// Nothing but the command's ending says what went wrong.
  bool is_ending = false;
};

/// Drivers refuse one mistake with different errors, and some tolerate it.
std::string mistake_key(const JournalFinding& finding) {
  return join({finding.function, finding.cause, finding.subject}, " ");
}

Cause finding_cause(const JournalFinding& finding) {
  return {mistake_key(finding), finding_text(finding)};
}

class CauseFinder {
 public:
  CauseFinder(const Runs& passing, const PassCriteria& criteria) : denied_(criteria.denied()) {
    for (const MatrixRun* run : passing) {
      const Journal& journal = run->verdict.journal;
      needs_device_ = needs_device_ && !journal.used_devices.empty();
      for (const JournalFinding& finding : journal.findings) {
        harmless_.emplace(finding.kind, mistake_key(finding));
      }
    }
    needs_device_ = needs_device_ && !passing.empty();
  }

  Cause cause_of(const Verdict& verdict) const {
    const Journal& journal = verdict.journal;
    if (verdict.doubt) return finding_cause(journal.findings[*verdict.doubt]);
    if (!journal.losses.empty()) return {"losses", verdict.failures.at(0)};
    if (needs_device_ && journal.used_devices.empty()) {
      return {"no device", "the command found no device to use"};
    }
    const bool has_failed = verdict.has_new_ending();
    for (const std::size_t index : verdict.new_findings) {
      const JournalFinding& finding = journal.findings[index];
      const bool may_have_ended_it = has_failed && finding.kind != "tolerated" &&
                                     !harmless_.contains({finding.kind, mistake_key(finding)});
      if (may_have_ended_it || std::ranges::count(denied_, finding.kind) != 0) {
        return finding_cause(finding);
      }
    }
    if (has_failed) return {verdict.ending.ending(), verdict.ending.ending(), true};
    return {join(verdict.denied_entries.at(0).words, " "), verdict.failures.at(0)};
  }

 private:
  std::vector<std::string> denied_;
  /// The kinds and mistakes of the findings that passing runs have too.
  std::set<std::pair<std::string, std::string>> harmless_;
  bool needs_device_ = true;
};

std::string last_log_line(const MatrixRun& run) {
  const std::vector<std::string> lines = split(run.log_tail(2000), "\r\n");
  const auto last = std::find_if(lines.rbegin(), lines.rend(), [](const std::string& line) {
    return !trim(line).empty() && !line.starts_with("clpersona: ");
  });
  return last == lines.rend() ? "" : std::string(trim(*last));
}

/// Removes what differs between personas that print the same message.
std::string message_key(std::string line, const persona::Profile& profile) {
  const auto remove = [&](std::string_view name) {
    const std::size_t at = line.find(trim(name));
    if (at != std::string::npos) line.erase(at, trim(name).size());
  };
  for (const persona::Platform& platform : profile.platforms) {
    for (const persona::Device& device : platform.devices) remove(device.info.text(CL_DEVICE_NAME));
    remove(platform.info.text(CL_PLATFORM_NAME));
  }
  remove(profile.name);
  std::vector<std::string> words = split(line);
  std::erase_if(words, [](const std::string& word) {
    return word.find_first_of("0123456789") < word.find('_');
  });
  return join(words, " ");
}

/// A command that fails for several reasons with one exit status usually says which it was. If
/// nearly every persona has a last line of its own, those lines are not about the cause.
std::vector<FailureGroup> split_by_last_line(const FailureGroup& group) {
  constexpr std::size_t max_messages = 5;
  std::map<std::string, FailureGroup> by_message;
  for (const MatrixRun* run : group.runs) {
    const std::string line = last_log_line(*run);
    FailureGroup& part = by_message[message_key(line, run->machine.profile)];
    if (part.runs.empty()) {
      part.cause = line.empty() ? group.cause : format("{}, after \"{:.200}\"", group.cause, line);
    }
    part.runs.push_back(run);
  }
  if (by_message.size() > max_messages) return {group};
  std::vector<FailureGroup> parts;
  parts.reserve(by_message.size());
  for (auto& [key, part] : by_message) parts.push_back(std::move(part));
  return parts;
}

std::vector<FailureGroup> groups_by_cause(const Runs& failing, const CauseFinder& finder) {
  std::map<std::tuple<Outcome, bool, std::string>, FailureGroup> by_cause;
  for (const MatrixRun* run : failing) {
    const Cause cause = finder.cause_of(run->verdict);
    const Outcome outcome = run->verdict.outcome();
    by_cause.try_emplace({outcome, cause.is_ending, cause.key}, FailureGroup{outcome, cause.text})
        .first->second.runs.push_back(run);
  }
  std::vector<FailureGroup> groups;
  for (const auto& [key, group] : by_cause) {
    std::ranges::move(std::get<bool>(key) ? split_by_last_line(group) : std::vector{group},
                      std::back_inserter(groups));
  }
  std::ranges::stable_sort(groups, [](const FailureGroup& left, const FailureGroup& right) {
    return std::pair(left.outcome, right.runs.size()) < std::pair(right.outcome, left.runs.size());
  });
  return groups;
}

void add_correlations(const PassingPersonas& passing, const Cause& cause, FailureGroup& group) {
  // A driver that tolerates the mistake would hide the limit that it is about.
  const Correlations found =
      passing.correlations(group.runs, group.cause, [&](const MatrixRun& run) {
        return std::ranges::any_of(
            run.verdict.journal.findings,
            [&](const JournalFinding& finding) { return mistake_key(finding) == cause.key; });
      });
  // A finding says more than a coincidence would.
  if (!found.were_named && !cause.is_ending) return;
  if (found.texts.size() > max_telling_correlations) {
    group.correlation_title =
        format("{} differences set them apart equally well.", found.texts.size());
    return;
  }
  group.correlations = found.texts;
  if (found.texts.size() > max_correlations) {
    group.correlations.resize(max_correlations);
    group.correlations.back() += format(" (and {} more)", found.texts.size() - max_correlations);
  }
  group.correlation_title = found.texts.empty() ? "No single capability sets them apart."
                            : found.were_used
                                ? "This sets them apart, of what the command used or asked for:"
                                : "This sets them apart, but may be a coincidence:";
}

}  // namespace

std::vector<FailureGroup> group_failures(const std::vector<MatrixRun>& runs,
                                         const PassCriteria& criteria,
                                         const std::vector<std::string>& explain_arguments) {
  Runs failing;
  Runs passing;
  for (const MatrixRun& run : runs) {
    if (!run.verdict.passed()) failing.push_back(&run);
    if (run.verdict.passed() && !run.verdict.is_known_failure) passing.push_back(&run);
  }
  if (failing.empty()) return {};
  const CauseFinder finder(passing, criteria);
  std::vector<FailureGroup> groups = groups_by_cause(failing, finder);
  // A command that passes where it finds no device shows nothing about why it fails on one.
  const auto had_device = [](const MatrixRun* run) {
    return !run->verdict.journal.used_devices.empty();
  };
  if (std::ranges::any_of(failing, had_device)) std::erase_if(passing, std::not_fn(had_device));
  const PassingPersonas comparison(passing);
  for (std::size_t index = 0; FailureGroup & group : groups) {
    const Verdict& verdict = group.runs.front()->verdict;
    group.advice = verdict.advice;
    if (!criteria.baseline.empty()) group.new_entries = denied_entry_lines(verdict);
    const bool is_our_gap =
        !verdict.journal.losses.empty() ||
        (verdict.doubt && verdict.journal.findings[*verdict.doubt].kind == "unmodelled");
    if (passing.empty() || is_our_gap) continue;
    // The finding of a guess already names the fact.
    if (!verdict.doubt && index++ < max_compared_groups) {
      add_correlations(comparison, finder.cause_of(verdict), group);
    }
    const auto [good, bad] = comparison.nearest_pair(group.runs);
    std::vector<std::string> words{"clpersona", "explain", good->argument, bad->argument};
    words.insert(words.end(), explain_arguments.begin(), explain_arguments.end());
    group.explain_command = shell_line(words);
  }
  return groups;
}

}  // namespace clpersona::tools
