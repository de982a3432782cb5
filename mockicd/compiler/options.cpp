#include "mockicd/compiler/options.hpp"

#include <algorithm>

#include "mockicd/compiler/failure.hpp"
#include "persona/spec/option_words.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::compiler {
namespace {

using persona::BuildOption;
using persona::CompilerFact;

/// The row whose spelling is the word, or starts it if a value may be joined on.
const BuildOption* option_row(std::string_view word) {
  for (const BuildOption& row : persona::all_build_options()) {
    if (!word.starts_with(row.spelling)) continue;
    if (word.size() == row.spelling.size() || row.example.starts_with(' ') ||
        row.example.starts_with(word[row.spelling.size()])) {
      return &row;
    }
  }
  return nullptr;
}

class OptionParser {
 public:
  OptionParser(std::string_view text, const Target& target, Tool tool)
      : words_(persona::option_words(text)), target_(target), tool_(tool) {}

  Options parse(bool lenient) {
    while (next_ < words_.size()) {
      try {
        take(words_[next_++]);
      } catch (const Failure&) {
        if (!lenient) throw;
      }
    }
    if (enables_link_options_ && !options_.creates_library && !lenient) {
      throw Failure{Failure::Cause::link_options_without_library,
                    "error: -enable-link-options needs -create-library\n"};
    }
    return std::move(options_);
  }

 private:
  static constexpr std::string_view language_option = "-cl-std=";

  void take(const std::string& word) {
    if (tool_ == Tool::linker && word == "-create-library") {
      options_.creates_library = true;
    } else if (tool_ == Tool::linker && word == "-enable-link-options") {
      enables_link_options_ = true;
    } else if (word.starts_with("-D")) {
      options_.definitions.push_back(value_of(word));
    } else if (word.starts_with("-I")) {
      const std::string& folder = options_.include_folders.emplace_back(value_of(word));
      options_.has_quoted_folder |= folder.find(' ') != std::string::npos;
    } else if (word.starts_with(language_option)) {
      take_language(word);
    } else {
      take_flag(word);
    }
  }

  void require_compiler(const std::string& word) const {
    if (tool_ == Tool::compiler) return;
    throw Failure{Failure::Cause::compiler_option_to_linker,
                  format("error: '{}' is no option of the linker\n", word)};
  }

  /// Of a two-letter option: the rest of its word, or else the next word.
  std::string value_of(const std::string& word) {
    if (word.size() == 2 && next_ == words_.size()) {
      throw Failure{Failure::Cause::option_without_value,
                    format("error: the value of '{}' is missing\n", word)};
    }
    std::string value = word.size() > 2 ? word.substr(2) : words_[next_++];
    require_compiler(word);
    return value;
  }

  void take_language(const std::string& word) {
    require_compiler(word);
    const auto* language = persona::find_language(word.substr(language_option.size()));
    if (language == nullptr) {
      throw Failure{Failure::Cause::unknown_language,
                    format("error: invalid value in '{}'\n", word)};
    }
    if (!target_.facts.lists(CompilerFact::languages, language->name)) {
      throw Failure{Failure::Cause::refused_language,
                    format("error: '{}' is not supported by this device\n", word)};
    }
    options_.language = language;
  }

  bool is_taken(const BuildOption& row) const {
    return row.since == 0 ? target_.facts.lists(CompilerFact::options, row.spelling)
                          : !target_.facts.lists(CompilerFact::refused_options, row.spelling);
  }

  void take_flag(const std::string& word) {
    const BuildOption* row = option_row(word);
    // A profile may name options that have no row. They change nothing.
    if (row == nullptr &&
        target_.facts.lists(CompilerFact::options, word.substr(0, word.find('=')))) {
      return;
    }
    if (row == nullptr || !is_taken(*row)) {
      throw Failure{
          Failure::Cause::unknown_option,
          target_.log_line(CompilerFact::log_unknown_option, "error: unknown option '{}'", word)};
    }
    if (row->spelling == "-U") options_.definitions.push_back('-' + value_of(word));
    if (!row->for_linker) require_compiler(word);
    options_.flags.push_back(row);
  }

  const std::vector<std::string> words_;
  const Target& target_;
  const Tool tool_;
  std::size_t next_ = 0;
  bool enables_link_options_ = false;
  Options options_;
};

}  // namespace

bool Options::has(std::string_view spelling) const {
  return std::ranges::count(flags, spelling, &BuildOption::spelling) != 0;
}

Options parse_options(std::string_view text, const Target& target, Tool tool, bool lenient) {
  return OptionParser(text, target, tool).parse(lenient);
}

}  // namespace clpersona::mockicd::compiler
