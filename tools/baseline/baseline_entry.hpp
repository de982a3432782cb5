#pragma once

// What a baseline knows of one thing that went wrong. It has no sizes, addresses or prose.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona::tools {

inline constexpr std::string_view unrun_kind = "unrun";
inline constexpr std::string_view leaks_kind = "leaks";
inline constexpr std::string_view fails_kind = "fails";

struct BaselineEntry {
  /// The kind comes first. Each is a baseline_word(), or in a file a pattern for one.
  std::vector<std::string> words;
  /// Only for leaks. In a file it is the most that may leak, and without it any number may.
  std::optional<std::uint64_t> leaked;

  std::string text() const;
  bool is_pattern() const;
  /// Whether this entry of a file describes `occurrence`, whatever their numbers of leaks. Words
  /// that it leaves out at the end match anything.
  bool describes(const BaselineEntry& occurrence) const;
};

/// Leaves out the parts that are empty.
BaselineEntry entry_of(std::initializer_list<std::string_view> parts);

/// Writes as %XX each byte that would end a word, start a comment or be a wildcard.
std::string baseline_word(std::string_view text);

bool has_wildcards(std::string_view word);

/// Only * and ? are wildcards, since the names of tests often have brackets.
bool word_matches(std::string_view pattern, std::string_view word);

/// Throws Error, with the cause alone.
BaselineEntry parse_baseline_entry(std::vector<std::string> words);

/// The kinds that --deny takes, apart from "all".
std::vector<std::string> deniable_kinds();

}  // namespace clpersona::tools
