#include "mockicd/observe/journal.hpp"

#include <array>
#include <atomic>
#include <map>

#include "mockicd/core/memory/shared_memory.hpp"
#include "mockicd/core/object.hpp"
#include "support/error.hpp"
#include "support/json_text.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/os/memory.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

constexpr std::array<std::string_view, 3> finding_words{"rejected", "tolerated", "cannot model"};

void tell_user(std::string_view text) {
  os::write_standard_error(format("clpersona: {}\n", printable(text)));
}

struct Journal {
  Journal() {
    if (path.empty()) return;
    try {
      tally = static_cast<persona::Tally*>(
          os::map_shared_file(path + std::string(persona::tally_suffix), sizeof *tally));
    } catch (const Error& error) {
      path.clear();
      tell_user(error.what());
    }
  }

  std::string path = os::environment("CLPERSONA_JOURNAL");
  persona::Tally own_tally{};
  persona::Tally* tally = &own_tally;
  std::vector<Finding> told;
  std::map<std::string, std::size_t> told_positions;
  bool owns_objects = true;
};

Journal& journal() {
  static Journal& only = *new Journal;
  return only;
}

/// Other processes count in the same memory; our own threads hold the lock.
std::uint64_t increment(std::uint64_t& counter) {
  if (journal().tally == &journal().own_tally) return ++counter;
  return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed) + 1;
}

void tell(const Finding& finding, std::size_t count, std::string_view suffix) {
  const auto kind = static_cast<std::size_t>(finding.kind);
  tell_user(
      format("{}: {}: {}{}", finding_words.at(kind), finding.function, finding.message, suffix));
  append_line_or_give_up(
      journal().path,
      format(R"({{"event":"finding","kind":"{}","function":"{}","message":{},"count":{}}})",
             persona::finding_kind_names.at(kind), finding.function, json_string(finding.message),
             count));
}

void tell_leak(std::string_view type, std::size_t count) {
  if (count == 0) return;
  append_line_or_give_up(journal().path,
                         format(R"({{"event":"leak","type":"{}","count":{}}})", type, count));
}

}  // namespace

void report_finding(FindingKind kind, std::string_view function, std::string_view message) {
  if (kind == FindingKind::injected) return;
  std::string key = format("{}: {}", function, message);
  std::erase_if(key, [](char letter) { return letter == '.' || (letter >= '0' && letter <= '9'); });
  std::vector<Finding>& told = journal().told;
  const auto [entry, is_new] = journal().told_positions.try_emplace(std::move(key), told.size());
  if (is_new) {
    told.push_back({kind, std::string(function), std::string(message)});
    tell(told.back(), 1, "");
  } else {
    ++told.at(entry->second).repeats;
  }
}

std::span<const Finding> findings() { return journal().told; }

void close_findings() {
  journal().told_positions.clear();
  for (const Finding& finding : std::exchange(journal().told, {})) {
    if (finding.repeats == 0) continue;
    tell(finding, finding.repeats, format(" (and {} more like it)", finding.repeats));
  }
}

void report_fault(std::string_view function, std::string_view rule) {
  tell_user(format("injected: {}: {}", function, rule));
  append_line_or_give_up(journal().path,
                         format(R"({{"event":"fault","rule":{}}})", json_string(rule)));
}

void count_build(bool succeeded) {
  increment(journal().tally->builds);
  if (!succeeded) increment(journal().tally->failed_builds);
}

void count_launch() { increment(journal().tally->launches); }
void count_launch_run() { increment(journal().tally->launches_run); }
void count_call(std::size_t function) { increment(journal().tally->calls.at(function)); }

void count_query(std::uint64_t id) {
  persona::Tally& counts = *journal().tally;
  if (id / 64 >= counts.asked.size() || counts.was_asked(id)) return;
  std::atomic_ref(counts.asked.at(id / 64)).fetch_or(std::uint64_t{1} << id % 64);
}

std::uint64_t count_process() { return increment(journal().tally->processes); }
const persona::Tally& tally() { return *journal().tally; }

void append_line_or_give_up(std::string& path, const std::string& line) {
  if (path.empty()) return;
  try {
    os::append_to_file(path, line + '\n');
  } catch (const Error& error) {
    path.clear();
    tell_user(error.what());
  }
}

void close_journal() {
  close_findings();
  // With a journal, the command that reads it says this for the whole run.
  const std::string unrun = persona::unrun_launches_note(journal().own_tally);
  if (!unrun.empty()) tell_user(unrun);
  if (!journal().owns_objects) return;
  for (std::size_t index = 0; index < kind_count; ++index) {
    const auto kind = static_cast<Kind>(index);
    tell_leak(kind_info(kind).type_name, live_objects(kind));
  }
  tell_leak("shared memory", live_shared_allocations());
}

void disown_journal() {
  journal().told.clear();
  journal().told_positions.clear();
  journal().own_tally = {};
  journal().owns_objects = live_objects(Kind::context) == 0;
}

}  // namespace clpersona::mockicd
