#include "mockicd/compiler/checks/source_checks.hpp"

#include <span>

#include "mockicd/compiler/builtin_names.hpp"
#include "mockicd/compiler/checks/tokens.hpp"
#include "mockicd/compiler/text_scanning.hpp"
#include "persona/model/capabilities.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::compiler {
namespace {

using persona::CompilerFact;
using Tokens = std::span<const Token>;

/// Whether the tokens start with these words. Each is a list as is_listed() takes it.
bool starts_with_words(Tokens tokens, std::initializer_list<std::string_view> words) {
  return tokens.size() >= words.size() && std::equal(words.begin(), words.end(), tokens.begin(),
                                                     [](std::string_view word, const Token& token) {
                                                       return is_listed(token.text, word);
                                                     });
}

/// The tokens before the first that is `end`.
Tokens tokens_before(Tokens tokens, std::string_view end) {
  return {tokens.begin(), std::ranges::find(tokens, end, &Token::text)};
}

bool is_vector_type(const Token& token) {
  const std::string_view element = token.text.substr(0, token.text.find_first_of("0123456789"));
  return is_listed(token.text.substr(element.size()), "2 3 4 8 16") &&
         is_listed(element, "char uchar short ushort int uint long ulong half float double");
}

// Each of these gets all tokens and the position of its row's word.

bool is_double_without_pragma(Tokens all, std::size_t at) {
  if (at != 0 && all[at - 1].text == "long") return false;
  for (std::size_t earlier = at; earlier-- > 0;) {
    if (all[earlier].text != "EXTENSION") continue;
    const Tokens pragma = all.subspan(earlier + 1);
    // A pragma with more words is ignored.
    if (starts_with_words(pragma, {"cl_khr_fp64 all", ":", "*", "*"}) &&
        pragma[3].line != pragma[2].line) {
      return pragma[2].text != "enable";
    }
  }
  return true;
}

bool has_named_group_size(Tokens all, std::size_t at) {
  return std::ranges::any_of(tokens_before(all.subspan(at + 1), ")"), [&](const Token& token) {
    const Tokens before = tokens_before(all, token.text);
    return persona::is_identifier(token.text) && before.size() >= 2 &&
           starts_with_words(before.last(2), {"constant __constant"});
  });
}

bool is_macro_ellipsis(Tokens all, std::size_t at) {
  // A name before it is the GNU form, and a function's ellipsis is refused anyway.
  return at != 0 && all[at].is_in_directive && is_listed(all[at - 1].text, "( ,");
}

bool is_always(Tokens /*all*/, std::size_t /*at*/) { return true; }

bool is_typed_enum(Tokens all, std::size_t at) {
  const Tokens rest = all.subspan(at + 1);
  return starts_with_words(rest, {":"}) ||
         (all[at].parentheses == 0 && starts_with_words(rest, {"*", ":"}));
}

bool has_vector_arithmetic(Tokens all, std::size_t at) {
  if (all[at].parentheses != 0 || at + 3 >= all.size() || !is_vector_type(all[at + 1]) ||
      all[at + 3].text != "=") {
    return false;
  }
  const Tokens value = tokens_before(all.subspan(at + 4), ";");
  const auto is_operator = [&](const Token& token) {
    // A sign after a cast, as in (float4)-1, belongs to the scalar.
    const auto index = static_cast<std::size_t>(&token - all.data());
    if (all[index - 1].text == ")" && is_vector_type(all[index - 2])) return false;
    return token.parentheses == 0 && token.braces == all[at].braces && !token.is_in_directive &&
           mentions("+-*/%&|^~<>", token.text);
  };
  const auto is_vector = [&](const Token& token) {
    if (is_vector_type(token)) return true;
    const Tokens before = tokens_before(all, token.text);
    return !before.empty() && before.size() < at && persona::is_identifier(token.text) &&
           is_vector_type(before.back());
  };
  return std::ranges::any_of(value, is_operator) && std::ranges::any_of(value, is_vector);
}

bool is_copied_sampler(Tokens all, std::size_t at) {
  if (!starts_with_words(all.subspan(at + 1), {"*", "=", "*", ";"})) return false;
  for (std::size_t earlier = at; earlier-- > 1;) {
    if (all[earlier].text == all[at + 3].text && all[earlier - 1].text == "sampler_t")
      return all[earlier].parentheses != 0;
  }
  return false;
}

bool is_constant_kernel_sampler(Tokens all, std::size_t at) {
  return at != 0 && all[at].braces > 0 && is_listed(all[at - 1].text, "constant __constant");
}

bool is_write_only_typedef(Tokens all, std::size_t at) {
  return starts_with_words(all.subspan(at + 1), {"write_only __write_only"});
}

struct SourceRule {
  CompilerFact fact;
  std::string_view word;
  bool (*applies)(Tokens, std::size_t);
  std::string_view message;
};

constexpr std::string_view vector_arithmetic_message =
    "initializer element is not a compile-time constant";

constexpr SourceRule source_rules[] = {
    {CompilerFact::double_needs_pragma, "double", is_double_without_pragma,
     "use of type 'double' requires cl_khr_fp64 extension to be enabled"},
    {CompilerFact::refuses_variadic_macros, "...", is_macro_ellipsis,
     "variadic macros not supported in OpenCL"},
    {CompilerFact::refuses_optional_macro_text, "__VA_OPT__", is_always,
     "__VA_OPT__ is not supported"},
    {CompilerFact::refuses_typed_enums, "enum", is_typed_enum,
     "an enum cannot have an underlying type"},
    {CompilerFact::refuses_constant_vector_arithmetic, "constant", has_vector_arithmetic,
     vector_arithmetic_message},
    {CompilerFact::refuses_constant_vector_arithmetic, "__constant", has_vector_arithmetic,
     vector_arithmetic_message},
    {CompilerFact::refuses_named_group_sizes, "reqd_work_group_size", has_named_group_size,
     "'reqd_work_group_size' attribute requires an integer constant"},
    {CompilerFact::refuses_copied_samplers, "sampler_t", is_copied_sampler,
     "a sampler cannot be initialised from a parameter"},
    {CompilerFact::refuses_constant_kernel_samplers, "sampler_t", is_constant_kernel_sampler,
     "a sampler inside a kernel cannot be in the constant address space"},
    {CompilerFact::refuses_write_only_typedefs, "typedef", is_write_only_typedef,
     "a typedef cannot make an image write_only"},
};

/// Looks at the names at program scope, with those of enumerators.
bool has_builtin_name_at_top(Tokens tokens) {
  bool is_in_enum = false;
  for (const Token& token : tokens) {
    if (token.is_in_directive || token.parentheses != 0) continue;
    if (token.braces == 0 && token.text == "enum") is_in_enum = true;
    if (token.text == ";") is_in_enum = false;
    if ((token.braces == 0 || is_in_enum) && token.text.size() > 2 && is_builtin_name(token.text))
      return true;
  }
  return false;
}

}  // namespace

SourceReport examine_source(std::string_view text, bool is_preprocessed, const Target& target,
                            const Options& options) {
  std::vector<const SourceRule*> rules;
  for (const SourceRule& rule : source_rules) {
    // AMD's older extension has a pragma of its own.
    if (rule.word == "double" && persona::has_extension(target.device, "cl_amd_fp64") &&
        mentions(text, "cl_amd_fp64"))
      continue;
    if (target.holds(rule.fact, options.language) && mentions(text, rule.word))
      rules.push_back(&rule);
  }
  const bool reserves_names = target.holds(CompilerFact::reserves_builtin_names, options.language);
  if (rules.empty() && !reserves_names) return {};
  const std::vector<Token> tokens = tokens_of(text);
  SourceReport report{.may_declare_builtin = reserves_names && has_builtin_name_at_top(tokens)};
  // A macro's text matters only where it is used, unless the rule is about macros.
  for (std::size_t at = 0; at < tokens.size() && !report.error; ++at) {
    for (const SourceRule* rule : rules) {
      const bool is_about_macros = is_listed(rule->word, "... __VA_OPT__");
      if (tokens[at].text != rule->word ||
          (is_preprocessed && tokens[at].is_in_directive && !is_about_macros) ||
          !rule->applies(tokens, at)) {
        continue;
      }
      report.error = format("{}:{}: error: {}\n", tokens[at].file, tokens[at].line, rule->message);
      report.fact = persona::compiler_fact_name(rule->fact);
    }
  }
  return report;
}

}  // namespace clpersona::mockicd::compiler
