#include "persona/spec/split_options.hpp"

namespace clpersona::persona {

std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (quote == 0 && std::string_view(" \t\r\n\v\f").find(character) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    std::string& word = words.back();
    if (text.substr(at, 2) == "\\\"") {
      word += text[++at];
    } else if (quote != 0 && character == quote) {
      quote = 0;
    } else if (quote == 0 &&
               (character == '"' || (character == '\'' && (word.empty() || word == "-I")))) {
      quote = character;
    } else {
      word += character;
    }
  }
  return words;
}

}  // namespace clpersona::persona
