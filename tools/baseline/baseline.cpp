#include "tools/baseline/baseline.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "support/format.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::tools {
namespace {

constexpr std::string_view new_introduction =
    "# A clpersona baseline: what is known to go wrong, and is accepted.\n"
    "# An entry may have the wildcards * and ?, and a comment that says why it is here.\n";

/// The names of two tests may differ only in case, as those with NumPy's type codes do.
bool holds_for(const BaselineSection& section, const ObservedRun& run) {
  return word_matches(section.persona, run.persona) &&
         (section.test.empty() || section.test == run.test ||
          (has_wildcards(section.test) && word_matches(section.test, run.test)));
}

bool is_headed(const BaselineSection& section, std::string_view persona, std::string_view test) {
  return equal_ignoring_case(section.persona, persona) && section.test == test;
}

/// The lines that some run needs, by number, each with the most leaks that one had.
using LineUses = std::map<std::size_t, std::uint64_t>;

LineUses line_uses(const BaselineFile& file, std::span<const ObservedRun> runs) {
  LineUses uses;
  for (const ObservedRun& run : runs) {
    const KnownEntries known(file, run);
    for (const BaselineEntry& entry : run.entries) {
      for (const BaselineLine* line : known.lines_for(entry)) {
        uses[line->number] = std::max(uses[line->number], entry.leaked.value_or(0));
      }
    }
  }
  return uses;
}

/// Whether the runs can show that an entry of the section no longer occurs.
bool is_settled_by(const BaselineSection& section, std::span<const ObservedRun> runs) {
  bool holds = false;
  for (const ObservedRun& run : runs) {
    if (!holds_for(section, run)) continue;
    // One of several tests knows nothing of the others.
    if (!run.is_complete || section.test != run.test) return false;
    holds = true;
  }
  return holds;
}

/// Whether the file has entries for the test of these runs on a persona that none of them had.
bool names_other_personas(const BaselineFile& file, std::span<const ObservedRun> runs) {
  return std::ranges::any_of(file.sections, [&](const BaselineSection& section) {
    return !runs.empty() && section.test == runs.front().test && !section.lines.empty() &&
           !has_wildcards(section.persona) &&
           std::ranges::none_of(runs, [&](const auto& run) { return holds_for(section, run); });
  });
}

BaselineFile baseline_or_empty(const std::string& path) {
  if (!os::is_special_file(path) && os::file_size(path) != 0) return read_baseline(path);
  return {.path = path, .introduction = std::string(new_introduction)};
}

class BaselineUpdate {
 public:
  BaselineUpdate(BaselineFile& file, std::span<const ObservedRun> runs, bool are_all_runs)
      : file_(file), runs_(runs), are_all_runs_(are_all_runs) {
    remove_stale_lines();
    add_new_entries();
    remove_empty_sections();
  }

  std::string summary() const { return format("{} added, {} removed", added_, removed_); }

 private:
  /// By their text.
  using Entries = std::map<std::string, BaselineEntry>;

  bool may_shorten(const BaselineSection& section) const {
    return (!has_wildcards(section.persona) || (are_all_runs_ && section.persona == "*")) &&
           is_settled_by(section, runs_);
  }

  void remove_stale_lines() {
    const LineUses uses = line_uses(file_, runs_);
    for (BaselineSection& section : file_.sections) {
      if (!may_shorten(section)) continue;
      std::vector<BaselineLine> kept;
      // A comment above a line may be about the following lines too.
      std::string comments;
      for (BaselineLine& line : section.lines) {
        comments += line.above;
        const auto use = uses.find(line.number);
        if (!line.entry.is_pattern() && use == uses.end()) {
          ++removed_;
          continue;
        }
        if (!line.entry.is_pattern() && line.entry.leaked) set_leaked(section, line, use->second);
        line.above = std::exchange(comments, {});
        kept.push_back(std::move(line));
      }
      section.heading.above += comments;
      section.lines = std::move(kept);
    }
  }

  /// A persona that leaks more than all do gets a line of its own instead.
  void set_leaked(const BaselineSection& section, BaselineLine& line, std::uint64_t most) {
    if (most == line.entry.leaked || (section.persona == "*" && most > line.entry.leaked)) return;
    line.entry.leaked = most;
    line.text = line.entry.text() + std::string(trailing_comment(line.text));
    ++added_;
    ++removed_;
  }

  /// An entry is shared if every run has it, apart from those that failed, and may have stopped
  /// before it. A failure is never shared, or it would be accepted on personas that nobody has
  /// tried.
  void add_new_entries() {
    std::vector<Entries> of_each;
    std::map<std::string, std::size_t> finished_with;
    std::size_t finished = 0;
    for (const ObservedRun& run : runs_) {
      const KnownEntries known(file_, run);
      Entries& own = of_each.emplace_back();
      for (const BaselineEntry& entry : run.entries) {
        if (!known.accepts(entry)) own.try_emplace(entry.text(), entry);
      }
      const auto is_failure = [](const auto& entry) { return entry.words[0] == fails_kind; };
      if (std::ranges::any_of(run.entries, is_failure)) continue;
      ++finished;
      for (const auto& [text, entry] : own) ++finished_with[text];
    }
    const auto is_shared = [&](const Entries::value_type& item) {
      return are_all_runs_ && finished > 1 && finished_with[item.first] == finished;
    };
    Entries shared;
    for (std::size_t index = 0; index < runs_.size(); ++index) {
      std::ranges::copy_if(of_each[index], std::inserter(shared, shared.end()), is_shared);
      std::erase_if(of_each[index], is_shared);
      add_entries(runs_[index].persona, runs_[index].test, of_each[index]);
    }
    if (!shared.empty()) add_entries("*", runs_.front().test, shared);
  }

  /// Sorted lines stay sorted, so that the order in which parallel tests write does not show.
  void add_entries(const std::string& persona, const std::string& test, const Entries& entries) {
    if (entries.empty()) return;
    std::vector<BaselineLine>& lines = section_headed(persona, test).lines;
    std::vector<BaselineLine> merged;
    auto old = lines.begin();
    for (const auto& [text, entry] : entries) {
      while (old != lines.end() && old->entry.text() <= text) merged.push_back(std::move(*old++));
      merged.push_back({.text = text, .entry = entry});
    }
    std::move(old, lines.end(), std::back_inserter(merged));
    lines = std::move(merged);
    added_ += entries.size();
  }

  BaselineSection& section_headed(const std::string& persona, const std::string& test) {
    std::vector<BaselineSection>& sections = file_.sections;
    const auto found = std::ranges::find_if(
        sections, [&](const auto& section) { return is_headed(section, persona, test); });
    if (found != sections.end()) return *found;
    const auto next = std::ranges::find_if(sections, [&](const BaselineSection& section) {
      return !section.heading.text.empty() &&
             std::tie(section.persona, section.test) > std::tie(persona, test);
    });
    const std::string heading = format("[{}{}{}]", persona, test.empty() ? "" : " ", test);
    return *sections.insert(next, {{.above = "\n", .text = heading}, persona, test});
  }

  void remove_empty_sections() {
    std::erase_if(file_.sections, [](const BaselineSection& section) {
      return section.lines.empty() && trim(section.heading.above).empty() &&
             trailing_comment(section.heading.text).empty();
    });
  }

  BaselineFile& file_;
  std::span<const ObservedRun> runs_;
  bool are_all_runs_;
  std::size_t added_ = 0;
  std::size_t removed_ = 0;
};

}  // namespace

KnownEntries::KnownEntries(const BaselineFile& file, const ObservedRun& run) {
  for (const BaselineSection& section : file.sections) {
    if (!holds_for(section, run)) continue;
    for (const BaselineLine& line : section.lines) {
      if (line.entry.is_pattern()) {
        pattern_lines_.push_back(&line);
      } else {
        literal_lines_.emplace(lower_case(join(line.entry.words, " ")), &line);
      }
    }
  }
}

bool KnownEntries::accepts(const BaselineEntry& occurrence) const {
  return std::ranges::any_of(lines_for(occurrence), [&](const BaselineLine* line) {
    return !line->entry.leaked || line->entry.leaked >= occurrence.leaked;
  });
}

std::vector<const BaselineLine*> KnownEntries::lines_for(const BaselineEntry& occurrence) const {
  std::vector<const BaselineLine*> lines;
  std::ranges::copy_if(pattern_lines_, std::back_inserter(lines),
                       [&](const BaselineLine* line) { return line->entry.describes(occurrence); });
  std::string start;
  for (const std::string& word : occurrence.words) {
    start += (start.empty() ? "" : " ") + lower_case(word);
    for (auto [at, end] = literal_lines_.equal_range(start); at != end; ++at) {
      lines.push_back(at->second);
    }
  }
  return lines;
}

std::vector<std::string> stale_entry_notes(const BaselineFile& file,
                                           std::span<const ObservedRun> runs,
                                           bool includes_patterns) {
  const LineUses uses = line_uses(file, runs);
  std::vector<std::string> notes;
  for (const BaselineSection& section : file.sections) {
    if (!is_settled_by(section, runs) || (!includes_patterns && has_wildcards(section.persona)))
      continue;
    const std::string where = runs.size() == 1         ? runs[0].persona
                              : section.persona == "*" ? "any of these personas"
                                                       : section.persona;
    for (const BaselineLine& line : section.lines) {
      const auto use = uses.find(line.number);
      if (use != uses.end() && use->second >= line.entry.leaked.value_or(0)) continue;
      notes.push_back(format("{}:{}: no longer occurs on {}: {}{}", file.path, line.number, where,
                             line.entry.text(),
                             use == uses.end() ? "" : format(" (now {})", use->second)));
    }
  }
  return notes;
}

std::string update_baseline(const std::string& path, std::span<const ObservedRun> runs,
                            bool are_all_runs) {
  // Tests that run in parallel share one file.
  const os::FolderLock lock(std::filesystem::path(os::absolute_path(path)).parent_path().string());
  BaselineFile file = baseline_or_empty(path);
  const BaselineUpdate update(file, runs, are_all_runs && !names_other_personas(file, runs));
  os::write_file(path, file.text());
  return format("wrote the baseline {}: {}", path, update.summary());
}

void check_can_update_baseline(const std::string& path) {
  os::check_can_write_file(path);
  baseline_or_empty(path);
}

}  // namespace clpersona::tools
