#include "mockicd/program/build_errors.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

constexpr std::size_t max_subject_words = 4;
/// They come before the name of a type, and differ between versions of clang.
constexpr std::string_view type_qualifiers[] = {"__private", "__global", "__local",  "__constant",
                                                "__generic", "const",    "volatile", "struct"};

constexpr std::string_view advice_to_record =
    "; a persona needs no compiler for a program that `clpersona record -- COMMAND` saw on the "
    "real device";
constexpr std::string_view advice_to_upgrade =
    "; install a newer clang, or name one in CLPERSONA_CLANG";

/// By Failure::subject.
constexpr std::pair<std::string_view, std::string_view> failure_advice[] = {
    {"beyond-clang", advice_to_record},
    {"clc++", advice_to_record},
    {"-Wf", advice_to_record},
    {"processor", advice_to_upgrade},
    {"compiler-crash", "; try another version of clang, which CLPERSONA_CLANG names"},
    {"llvm-spirv", "; install a newer llvm-spirv, or name one in CLPERSONA_LLVM_SPIRV"}};

bool starts_name(char letter) {
  return letter == '_' || (lower_letter(letter) >= 'a' && lower_letter(letter) <= 'z');
}

/// Identifiers, options without their values, and the names of files without their folders.
std::vector<std::string> names_in(std::string_view text) {
  std::vector<std::string> names;
  for (std::string word : split(text)) {
    word.erase(std::min(word.find('='), word.size()));
    word.erase(0, word.find_last_of("/\\") + 1);
    for (std::string& name : split(word, "!\"#$%&'()*+,:;<>?@[]^`{|}~")) {
      const std::size_t first = name.find_first_not_of('-');
      if (first != std::string::npos && starts_name(name[first]) &&
          std::ranges::count(type_qualifiers, name) == 0)
        names.push_back(std::move(name));
    }
  }
  return names;
}

/// Empty if no name is quoted. An apostrophe inside a word opens nothing.
std::string first_quoted_name(std::string_view message) {
  for (std::size_t at = 1; at < message.size(); ++at) {
    if ((message[at] != '\'' && message[at] != '"') || message[at - 1] != ' ') continue;
    const std::size_t end = std::min(message.find(message[at], at + 1), message.size());
    const std::vector<std::string> names = names_in(message.substr(at + 1, end - at - 1));
    if (!names.empty()) return names.front();
    at = end;
  }
  return {};
}

}  // namespace

std::string first_error(std::string_view log) {
  if (const auto line = first_error_line(log)) return *line;
  const std::vector<std::string> lines = split(log, "\n");
  return lines.empty() ? "the log is empty" : lines.front();
}

std::string subject_of_error(std::string_view log) {
  constexpr std::string_view label = "error:";
  // A path or a warning may contain the word too.
  const std::size_t at = lower_case(log).find(label);
  const std::string message =
      at == std::string::npos
          ? first_error(log)
          : std::string(log.substr(at + label.size(), log.find('\n', at) - at - label.size()));
  if (std::string name = first_quoted_name(message); !name.empty()) return name;
  std::vector<std::string> words = names_in(message);
  words.resize(std::min(words.size(), max_subject_words));
  return join(words, "-");
}

std::string_view advice_for(const compiler::Failure& failure) {
  if (failure.cause != compiler::Failure::Cause::unmodelled) return {};
  for (const auto& [subject, advice] : failure_advice) {
    if (subject == failure.subject) return advice;
  }
  return {};
}

}  // namespace clpersona::mockicd
