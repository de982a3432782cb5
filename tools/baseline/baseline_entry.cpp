#include "tools/baseline/baseline_entry.hpp"

#include <algorithm>

#include "persona/exchange/journal_format.hpp"
#include "support/error.hpp"
#include "support/os/wildcards.hpp"
#include "support/text.hpp"

namespace clpersona::tools {
namespace {

/// The kind, the function, the error, the cause and the subject.
constexpr std::size_t max_finding_words = 5;

void check_one_of(const std::string& word, const std::vector<std::string>& known,
                  std::string_view what) {
  const auto fits = [&](const std::string& name) { return word_matches(word, name); };
  if (std::ranges::any_of(known, fits)) return;
  fail("\"{}\" is not {}; expected one of {}", word, what, join(known, ", "));
}

void check_word_count(const BaselineEntry& entry, std::size_t most) {
  if (entry.words.size() <= most) return;
  fail("unexpected \"{}\" after the entry; a comment starts with #", entry.words[most]);
}

void parse_leaks(BaselineEntry& entry) {
  check_word_count(entry, 3);
  if (entry.words.size() == 3) {
    entry.leaked = parse_unsigned(entry.words[2]);
    if (!entry.leaked && entry.words[2] != "*") {
      fail("expected the number of objects that may leak, or *, not \"{}\"", entry.words[2]);
    }
    entry.words.pop_back();
  }
  std::vector<std::string> types;
  types.reserve(persona::resource_names.size());
  for (const std::string_view type : persona::resource_names) types.push_back(baseline_word(type));
  check_one_of(entry.words[1], types, "a type of object");
}

void check_failure(const BaselineEntry& entry) {
  check_one_of(entry.words[1], {"exit", "signal", "timeout", "expect-launches"}, "a way to fail");
  check_word_count(entry, 3);
  if (entry.words.size() == 3 && !has_wildcards(entry.words[2]) &&
      !parse_unsigned(entry.words[2])) {
    fail("expected the number of an exit status or a signal, not \"{}\"", entry.words[2]);
  }
}

}  // namespace

std::string BaselineEntry::text() const {
  return join(words, " ") + (leaked ? format(" {}", *leaked) : "");
}

bool BaselineEntry::is_pattern() const {
  return std::ranges::any_of(words, has_wildcards) || (words[0] == leaks_kind && !leaked);
}

bool BaselineEntry::describes(const BaselineEntry& occurrence) const {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!word_matches(words[at], at < occurrence.words.size() ? occurrence.words[at] : "")) {
      return false;
    }
  }
  return true;
}

BaselineEntry entry_of(std::initializer_list<std::string_view> parts) {
  BaselineEntry entry;
  for (const std::string_view part : parts) {
    if (!part.empty()) entry.words.push_back(baseline_word(part));
  }
  return entry;
}

std::string baseline_word(std::string_view text) {
  constexpr std::string_view special = "%#*?\\";
  std::string word;
  for (const char letter : text) {
    if (letter > ' ' && letter <= '~' && special.find(letter) == std::string_view::npos) {
      word += letter;
    } else {
      word += format("%{:02X}", static_cast<unsigned char>(letter));
    }
  }
  return word;
}

bool has_wildcards(std::string_view word) {
  return word.find_first_of("*?") != std::string_view::npos;
}

bool word_matches(std::string_view pattern, std::string_view word) {
  if (!has_wildcards(pattern)) return equal_ignoring_case(pattern, word);
  std::string escaped;
  for (const char letter : pattern) {
    if (letter == '[' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return os::matches_wildcards(escaped, word);
}

BaselineEntry parse_baseline_entry(std::vector<std::string> words) {
  BaselineEntry entry{std::move(words)};
  std::vector<std::string> kinds = deniable_kinds();
  kinds.emplace_back(fails_kind);
  const std::string kind = lower_case(entry.words.at(0));
  if (std::ranges::count(kinds, kind) == 0) {
    fail("\"{:.60}\" is not a kind of entry; expected one of {}, or # before a comment",
         entry.words[0], join(kinds, ", "));
  }
  entry.words[0] = kind;
  if (entry.words.size() == 1) fail("\"{0}\" needs more words; \"{0} *\" accepts everything", kind);
  if (kind == leaks_kind) {
    parse_leaks(entry);
  } else if (kind == fails_kind) {
    check_failure(entry);
  } else {
    check_word_count(entry, kind == unrun_kind ? 2 : max_finding_words);
  }
  return entry;
}

std::vector<std::string> deniable_kinds() {
  std::vector<std::string> kinds(persona::finding_kind_names.begin(),
                                 persona::finding_kind_names.end());
  kinds.emplace_back(unrun_kind);
  kinds.emplace_back(leaks_kind);
  return kinds;
}

}  // namespace clpersona::tools
