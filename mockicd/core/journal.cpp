#include "mockicd/core/journal.hpp"

#include <array>
#include <map>

#include "mockicd/core/object.hpp"
#include "mockicd/core/shared_memory.hpp"
#include "persona/json_text.hpp"
#include "support/error.hpp"
#include "support/os.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

struct FindingWords {
  std::string_view in_journal;
  std::string_view for_people;
};

constexpr std::array<FindingWords, 3> finding_words{
    {{"rejected", "rejected"}, {"tolerated", "tolerated"}, {"unmodelled", "cannot model"}}};

struct Finding {
  FindingKind kind;
  std::string function;
  std::string message;
  std::size_t repeats = 0;
};

struct Journal {
  std::string path = os::environment("CLPERSONA_JOURNAL");
  std::map<std::string, Finding> told;
  bool owns_objects = true;
};

Journal& journal() {
  static Journal& only = *new Journal;
  return only;
}

void append_to_journal(const std::string& line) {
  if (journal().path.empty()) return;
  try {
    os::append_to_file(journal().path, line + '\n');
  } catch (const Error& error) {
    journal().path.clear();
    os::write_standard_error(format("clpersona: {}\n", printable(error.what())));
  }
}

void tell(const Finding& finding, std::size_t count, std::string_view suffix) {
  const FindingWords& words = finding_words.at(static_cast<std::size_t>(finding.kind));
  os::write_standard_error(format("clpersona: {}: {}: {}{}\n", words.for_people, finding.function,
                                  printable(finding.message), suffix));
  append_to_journal(
      format(R"({{"event":"finding","kind":"{}","function":"{}","message":{},"count":{}}})",
             words.in_journal, finding.function, persona::json_string(finding.message), count));
}

void tell_leak(std::string_view type, std::size_t count) {
  if (count == 0) return;
  append_to_journal(format(R"({{"event":"leak","type":"{}","count":{}}})", type, count));
}

}  // namespace

void report_finding(FindingKind kind, std::string_view function, std::string_view message) {
  std::string key = format("{}: {}", function, message);
  std::erase_if(key, [](char letter) { return letter == '.' || (letter >= '0' && letter <= '9'); });
  const auto [entry, is_new] = journal().told.try_emplace(
      std::move(key), Finding{kind, std::string(function), std::string(message)});
  if (is_new) {
    tell(entry->second, 1, "");
  } else {
    ++entry->second.repeats;
  }
}

void close_journal() {
  for (const auto& [key, finding] : std::exchange(journal().told, {})) {
    if (finding.repeats == 0) continue;
    tell(finding, finding.repeats, format(" (and {} more like it)", finding.repeats));
  }
  if (!journal().owns_objects) return;
  for (std::size_t index = 0; index < kind_count; ++index) {
    const auto kind = static_cast<Kind>(index);
    tell_leak(kind_info(kind).type_name, live_objects(kind));
  }
  tell_leak("shared memory", live_shared_allocations());
}

void disown_journal() {
  journal().told.clear();
  journal().owns_objects = live_objects(Kind::context) == 0;
}

}  // namespace clpersona::mockicd
