#include "persona/exchange/directives.hpp"

#include <algorithm>
#include <deque>
#include <optional>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

std::size_t word_length(std::string_view text) {
  return std::ranges::find_if_not(text,
                                  [](char letter) {
                                    const char lower = lower_letter(letter);
                                    return (lower >= 'a' && lower <= 'z') || letter == '_' ||
                                           (letter >= '0' && letter <= '9');
                                  }) -
         text.begin();
}

/// A literal that is not closed ends with its line.
std::size_t literal_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n')
    at += text[at] == '\\' ? 2 : 1;
  return std::min(at < text.size() && text[at] == text[0] ? at + 1 : at, text.size());
}

std::string with_lines_spliced(std::string_view text) {
  std::string spliced;
  for (std::size_t slash = 0; (slash = text.find('\\')) != std::string_view::npos;) {
    const std::size_t next = text.find_first_not_of(" \t\r", slash + 1);
    const bool ends_line = next != std::string_view::npos && text[next] == '\n';
    spliced += text.substr(0, ends_line ? slash : slash + 1);
    text.remove_prefix((ends_line ? next : slash) + 1);
  }
  return spliced.append(text);
}

/// Between the angle brackets that follow, nothing starts a comment.
bool awaits_header_name(std::string_view code) {
  code = code.substr(0, code.find_last_not_of(" \t(") + 1);
  return code.ends_with("include") || code.ends_with("include_next") || code.ends_with("import");
}

std::string without_comments(std::string_view text) {
  std::string code;
  while (!text.empty()) {
    std::size_t length = 0;
    if (text[0] == '<' && awaits_header_name(code)) {
      length = text.find_first_of(">\n");
      code += text.substr(0, length);
    } else if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
      code += ' ';
    } else {
      length =
          text[0] == '"' || text[0] == '\'' ? literal_length(text) : text.find_first_of("/\"'<", 1);
      code += text.substr(0, length);
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return code;
}

void add_tested_includes(std::string_view line, std::vector<Directive>& directives) {
  for (std::size_t at = 0; (at = line.find("__has_include")) != std::string_view::npos;) {
    line = trim(line.substr(at + word_length(line.substr(at))));
    if (!line.starts_with('(')) continue;
    std::size_t end = 1;
    for (int depth = 1; end < line.size(); ++end) {
      if (line[end] == '(') ++depth;
      if (line[end] == ')' && --depth == 0) break;
    }
    directives.push_back({"include", std::string(trim(line.substr(1, end - 1)))});
    line.remove_prefix(end);
  }
}

struct MacroToken {
  std::string text;              ///< a space stands for any white space
  std::set<std::string> hidden;  ///< the macros that produced it, and so do not apply again
};

using MacroTokens = std::deque<MacroToken>;

MacroTokens macro_tokens(std::string_view text) {
  MacroTokens tokens;
  while (!text.empty()) {
    std::size_t length = std::max<std::size_t>(word_length(text), text.starts_with("##") ? 2 : 1);
    if (text[0] == '"') length = literal_length(text);
    const std::string_view token = trim(text.substr(0, length));
    if (!token.empty() || (!tokens.empty() && tokens.back().text != " "))
      tokens.push_back({std::string(token.empty() ? " " : token)});
    text.remove_prefix(length);
  }
  return tokens;
}

std::string spelling_of(const MacroTokens& tokens) {
  std::string text;
  for (const MacroToken& token : tokens) text += token.text;
  return std::string(trim(text));
}

/// Takes a call's arguments from the front of `rest`. The last of `count` takes any further ones.
std::optional<std::vector<MacroTokens>> take_arguments(MacroTokens& rest, std::size_t count) {
  const auto open =
      std::ranges::find_if(rest, [](const MacroToken& token) { return token.text != " "; });
  if (open == rest.end() || open->text != "(") return std::nullopt;
  std::vector<MacroTokens> arguments(1);
  int depth = 1;
  for (auto token = std::next(open); token != rest.end(); ++token) {
    if (token->text == "(") ++depth;
    if (token->text == ")" && --depth == 0) {
      rest.erase(rest.begin(), std::next(token));
      arguments.resize(count);
      return arguments;
    }
    if (token->text == "," && depth == 1 && arguments.size() < count) {
      arguments.emplace_back();
    } else if (token->text != " " || !arguments.back().empty()) {
      arguments.back().push_back(*token);
    }
  }
  return std::nullopt;
}

/// For each macro, the index of its definition. An index past the last means undefined.
using MacroChoices = std::map<std::string, std::size_t>;

}  // namespace

/// Expands a text under one choice of definitions, and lists the choices that it passes over.
class PossibleMacros::Expander {
 public:
  Expander(const PossibleMacros& all, MacroChoices choices, std::vector<MacroChoices>& untried,
           std::size_t& steps)
      : all_(all), choices_(std::move(choices)), untried_(untried), steps_(steps) {}

  MacroTokens expand(MacroTokens rest) {
    constexpr std::size_t max_depth = 64;
    if (++depth_ > max_depth) give_up();
    MacroTokens done;
    while (!rest.empty()) {
      MacroToken token = std::move(rest.front());
      rest.pop_front();
      if (!replace(token, rest)) done.push_back(std::move(token));
    }
    --depth_;
    return done;
  }

  std::set<std::string> expanded;

 private:
  [[noreturn]] static void give_up() { fail("the macros of an #include are too intricate"); }

  void spend(std::size_t steps) {
    constexpr std::size_t max_steps = 1'000'000;
    if ((steps_ += steps) > max_steps) give_up();
  }

  const std::string* definition_of(const MacroToken& token) {
    const auto found = all_.macros_.find(token.text);
    if (found == all_.macros_.end() || token.hidden.contains(token.text)) return nullptr;
    const auto& [definitions, may_be_undefined] = found->second;
    const auto [choice, is_new] = choices_.try_emplace(token.text);
    const std::size_t count = definitions.size() + (may_be_undefined ? 1 : 0);
    for (std::size_t other = 1; is_new && other < count; ++other) {
      spend(choices_.size());
      untried_.emplace_back(choices_)[token.text] = other;
    }
    return choice->second < definitions.size() ? &definitions[choice->second] : nullptr;
  }

  /// If `name` starts a use of a macro, puts the replacement at the front of `rest`.
  bool replace(const MacroToken& name, MacroTokens& rest) {
    const std::string* definition = definition_of(name);
    if (definition == nullptr) return false;
    std::string_view body = *definition;
    std::map<std::string, MacroTokens> arguments;
    if (body.starts_with('(')) {
      const std::size_t close = std::min(body.find(')'), body.size() - 1);
      const std::vector<std::string> parameters = split(body.substr(0, close), "(, \t");
      const auto given = take_arguments(rest, parameters.size());
      if (!given) return false;
      for (std::size_t at = 0; at < parameters.size(); ++at)
        arguments[parameters[at] == "..." ? "__VA_ARGS__" : parameters[at]] = (*given)[at];
      body.remove_prefix(close + 1);
    }
    MacroTokens replacement = substituted(macro_tokens(trim(body)), arguments);
    for (MacroToken& token : replacement) {
      token.hidden.insert(name.hidden.begin(), name.hidden.end());
      token.hidden.insert(name.text);
      spend(token.hidden.size() + token.text.size());
    }
    rest.insert(rest.begin(), replacement.begin(), replacement.end());
    expanded.insert(name.text);
    return true;
  }

  MacroTokens substituted(const MacroTokens& body,
                          const std::map<std::string, MacroTokens>& arguments) {
    MacroTokens result;
    std::string_view pending;  // a # or ## that applies to the next token
    for (std::size_t at = 0; at < body.size(); ++at) {
      const std::string& text = body[at].text;
      std::size_t next = at + 1;
      if (next < body.size() && body[next].text == " ") ++next;
      const bool is_pasted = next < body.size() && body[next].text == "##";
      if (text == "#" || text == "##") pending = text;
      if (text == pending || (text == " " && (is_pasted || !pending.empty()))) continue;
      const auto argument = arguments.find(text);
      MacroTokens piece = argument != arguments.end() ? argument->second : MacroTokens{body[at]};
      if (argument != arguments.end() && pending.empty() && !is_pasted)
        piece = expand(std::move(piece));
      if (is_pasted && !piece.empty() && piece.back().text == " ") piece.pop_back();
      if (pending == "#") piece = {{'"' + spelling_of(piece) + '"'}};
      if (pending == "##" && !piece.empty() && !result.empty()) {
        piece.front() = {result.back().text + piece.front().text};
        result.pop_back();
      }
      spend(piece.size());
      result.insert(result.end(), piece.begin(), piece.end());
      pending = {};
    }
    return result;
  }

  const PossibleMacros& all_;
  MacroChoices choices_;
  std::vector<MacroChoices>& untried_;
  std::size_t& steps_;
  std::size_t depth_ = 0;
};

std::vector<Directive> directives_of(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::string_view hash_spellings[] = {"#", "%:", "?\?="};
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<Directive> directives;
  for (const std::string& whole : split(without_comments(with_lines_spliced(text)), "\r\n")) {
    for (const std::string_view hash : hash_spellings) {
      if (!trim(whole).starts_with(hash)) continue;
      const std::string_view line = trim(trim(whole).substr(hash.size()));
      const std::size_t length = word_length(line);
      directives.push_back(
          {std::string(line.substr(0, length)), std::string(trim(line.substr(length)))});
      add_tested_includes(line, directives);
    }
  }
  return directives;
}

void PossibleMacros::define(std::string_view definition, bool is_conditional) {
  const std::size_t length = word_length(definition);
  Macro& macro = macros_[std::string(definition.substr(0, length))];
  macro.may_be_undefined = macro.may_be_undefined && is_conditional;
  if (std::ranges::count(macro.definitions, definition.substr(length)) == 0)
    macro.definitions.emplace_back(definition.substr(length));
}

std::vector<PossibleMacros::Expansion> PossibleMacros::expansions(std::string_view text) const {
  std::vector<Expansion> all;
  std::size_t steps = 0;
  for (std::vector<MacroChoices> untried(1); !untried.empty();) {
    MacroChoices choices = std::move(untried.back());
    untried.pop_back();
    Expander expander(*this, std::move(choices), untried, steps);
    const MacroTokens tokens = expander.expand(macro_tokens(text));
    all.push_back({spelling_of(tokens), std::move(expander.expanded)});
  }
  return all;
}

}  // namespace clpersona::persona
