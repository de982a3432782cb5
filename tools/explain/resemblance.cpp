#include "tools/explain/resemblance.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "tools/run/judgement.hpp"

namespace clpersona::tools {
namespace {

using Findings = std::vector<const JournalFinding*>;

/// The limits that a message names.
std::set<std::string> named_queries(const JournalFinding& finding) {
  std::set<std::string> names;
  for (const std::string& word : split(finding.message, " ,;:()[]")) {
    if (word.starts_with("CL_DEVICE_") || word.starts_with("CL_KERNEL_")) names.insert(word);
  }
  return names;
}

/// Two drivers may refuse one mistake with different codes, by different rules or in different
/// calls.
bool is_same_mistake(const JournalFinding& one, const JournalFinding& other) {
  if (one.cause == other.cause && one.subject == other.subject) return true;
  const std::set<std::string> limits = named_queries(one);
  const std::set<std::string> others = named_queries(other);
  return std::ranges::any_of(limits, [&](const auto& name) { return others.contains(name); }) ||
         (!limits.empty() && !others.empty() && one.function == other.function);
}

bool has_mistake(const Verdict& verdict, const JournalFinding& finding) {
  return std::ranges::any_of(verdict.journal.findings,
                             [&](const auto& own) { return is_same_mistake(own, finding); });
}

/// The findings that may have stopped the command, and that the passing run lacks.
Findings new_obstacles(const Verdict& verdict, const Verdict& good) {
  Findings obstacles;
  for (const JournalFinding& finding : verdict.journal.findings) {
    const bool is_usual = std::ranges::any_of(good.journal.findings, [&](const auto& own) {
      return std::tie(own.kind, own.function, own.cause, own.subject) ==
             std::tie(finding.kind, finding.function, finding.cause, finding.subject);
    });
    if (finding.kind != "tolerated" && finding.kind != "inferred" && !is_usual)
      obstacles.push_back(&finding);
  }
  return obstacles;
}

bool is_denied(const Verdict& verdict, const BaselineEntry& entry) {
  return std::ranges::count(verdict.denied_entries, entry.words, &BaselineEntry::words) != 0;
}

bool is_denied_mistake(const Verdict& verdict, const JournalFinding& finding) {
  return std::ranges::any_of(verdict.journal.findings, [&](const auto& own) {
    return is_same_mistake(own, finding) && is_denied(verdict, finding_entry(own));
  });
}

/// Whether --deny or the like fails both for one thing. What a baseline accepts does not count.
bool is_denied_alike(const Verdict& run, const Verdict& bad) {
  if (std::ranges::any_of(run.denied_entries, [&](const auto& own) { return is_denied(bad, own); }))
    return true;
  return std::ranges::any_of(run.journal.findings, [&](const auto& own) {
    return is_denied(run, finding_entry(own)) && is_denied_mistake(bad, own);
  });
}

}  // namespace

Resemblance resemblance(const Verdict& run, const Verdict& good, const Verdict& bad) {
  if (run.passed()) return Resemblance::none;
  if (!run.has_new_ending()) {
    if (!is_denied_alike(run, bad)) return Resemblance::none;
    return bad.has_new_ending() ? Resemblance::similar : Resemblance::same;
  }
  // The last obstacle is the likeliest to have stopped the command.
  const Findings met = new_obstacles(run, good);
  if (!bad.has_new_ending()) {
    // The failing driver tolerates the mistake, and this one refuses it.
    return !met.empty() && is_denied_mistake(bad, *met.back()) ? Resemblance::similar
                                                               : Resemblance::none;
  }
  const Findings wanted = new_obstacles(bad, good);
  const auto is_wanted = [&](const auto* own) { return is_same_mistake(*own, *wanted.back()); };
  if (!met.empty() && !has_mistake(bad, *met.back())) {
    // Among several failures of a test suite, it may be any.
    const bool follows = !wanted.empty() && std::ranges::any_of(met, is_wanted);
    return follows && !(run.doubt && !bad.doubt) ? Resemblance::similar : Resemblance::none;
  }
  if (!wanted.empty() && std::ranges::any_of(met, is_wanted)) return Resemblance::same;
  return run.ending.end == bad.ending.end && run.ending.status == bad.ending.status
             ? Resemblance::same
             : Resemblance::similar;
}

}  // namespace clpersona::tools
