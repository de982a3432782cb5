#include "mockicd/observe/journal.hpp"

#include <array>
#include <atomic>
#include <utility>

#include "mockicd/core/hooks.hpp"
#include "support/error.hpp"
#include "support/json_text.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/os/memory.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

/// In the order of FindingKind.
constexpr std::array<std::string_view, 3> finding_labels{"rejected", "tolerated", "cannot model"};

void print_to_user(std::string_view text) {
  os::write_standard_error(format("clpersona: {}\n", printable(text)));
}

}  // namespace

void report_finding(FindingKind kind, std::string_view function, std::string_view message) {
  journal().add_finding(kind, function, message);
}

void append_line_or_give_up(std::string& path, const std::string& line) {
  if (path.empty()) return;
  try {
    os::append_to_file(path, line + '\n');
  } catch (const Error& error) {
    path.clear();
    print_to_user(error.what());
  }
}

Journal::Journal() : path_(os::environment("CLPERSONA_JOURNAL")) {
  if (path_.empty()) return;
  try {
    counters_ = static_cast<persona::RunCounters*>(
        os::map_shared_file(path_ + std::string(persona::counters_suffix), sizeof *counters_));
  } catch (const Error& error) {
    path_.clear();
    print_to_user(error.what());
  }
}

void Journal::add_finding(FindingKind kind, std::string_view function, std::string_view message) {
  if (kind == FindingKind::injected) return;
  std::string key = format("{}: {}", function, message);
  std::erase_if(key, [](char letter) { return letter == '.' || (letter >= '0' && letter <= '9'); });
  const auto [entry, is_new] = finding_indexes_.try_emplace(std::move(key), findings_.size());
  if (is_new) {
    findings_.push_back({kind, std::string(function), std::string(message)});
    write_finding(findings_.back(), 1, "");
  } else {
    ++findings_.at(entry->second).repeats;
  }
}

void Journal::add_fault(std::string_view function, std::string_view rule) {
  print_to_user(format("injected: {}: {}", function, rule));
  append_line_or_give_up(path_, format(R"({{"event":"fault","rule":{}}})", json_string(rule)));
}

void Journal::count_build(bool succeeded) {
  increment(counters_->builds);
  if (!succeeded) increment(counters_->failed_builds);
}

void Journal::count_query(std::uint64_t query) {
  if (query / 64 >= counters_->asked.size() || counters_->was_queried(query)) return;
  std::atomic_ref(counters_->asked.at(query / 64)).fetch_or(std::uint64_t{1} << query % 64);
}

void Journal::reset() {
  finding_indexes_.clear();
  for (const Finding& finding : std::exchange(findings_, {})) {
    if (finding.repeats == 0) continue;
    write_finding(finding, finding.repeats, format(" (and {} more like it)", finding.repeats));
  }
}

/// The findings and objects so far are for the parent to report.
void Journal::after_fork_in_child() {
  findings_.clear();
  finding_indexes_.clear();
  own_counters_ = {};
  reports_leaks_ = Runtime::get().live_objects[static_cast<std::size_t>(Kind::context)] == 0;
}

void Journal::at_exit() {
  reset();
  // With a journal file, the command that reads it prints this note for the whole run.
  const std::string note = persona::unrun_launches_note(own_counters_);
  if (!note.empty()) print_to_user(note);
  if (!reports_leaks_) return;
  for (const auto& [type, count] : Runtime::get().live_counts()) {
    if (count == 0) continue;
    append_line_or_give_up(path_,
                           format(R"({{"event":"leak","type":"{}","count":{}}})", type, count));
  }
}

/// Other processes count in the mapped counters too. The threads of this one hold the lock.
std::uint64_t Journal::increment(std::uint64_t& counter) {
  if (counters_ == &own_counters_) return ++counter;
  return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed) + 1;
}

void Journal::write_finding(const Finding& finding, std::size_t count, std::string_view suffix) {
  const auto kind = static_cast<std::size_t>(finding.kind);
  print_to_user(
      format("{}: {}: {}{}", finding_labels.at(kind), finding.function, finding.message, suffix));
  append_line_or_give_up(
      path_, format(R"({{"event":"finding","kind":"{}","function":"{}","message":{},"count":{}}})",
                    persona::finding_kind_names.at(kind), finding.function,
                    json_string(finding.message), count));
}

}  // namespace clpersona::mockicd
