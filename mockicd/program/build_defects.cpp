#include "mockicd/program/build_defects.hpp"

#include <algorithm>

#include "mockicd/compiler/checks/tokens.hpp"
#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/frontend/compile.hpp"
#include "mockicd/core/call.hpp"
#include "persona/conduct/defects.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

using compiler::Token;
using persona::Defect;

bool is_in_language(const Defect& defect, const compiler::Unit& unit) {
  return defect.languages.empty() ||
         std::ranges::any_of(defect.languages, [&](const std::string& name) {
           return persona::find_language(name)->version == unit.language_version;
         });
}

bool fits_token(const Token& token, const std::string& pattern) {
  return persona::fits_pattern(pattern, token.text);
}

/// Whether macros could put one of the defect's sequences together from these tokens.
bool has_words_of(const Defect& defect, const std::vector<Token>& tokens) {
  return std::ranges::any_of(defect.patterns, [&](const std::string& sequence) {
    return std::ranges::all_of(split(sequence), [&](const std::string& pattern) {
      return std::ranges::any_of(tokens,
                                 [&](const Token& one) { return fits_token(one, pattern); });
    });
  });
}

/// Empty if the tokens have none of the defect's sequences.
std::span<const Token> find_sequence(const Defect& defect, const std::vector<Token>& tokens) {
  for (const std::string& sequence : defect.patterns) {
    const std::vector<std::string> patterns = split(sequence);
    const auto found =
        std::search(tokens.begin(), tokens.end(), patterns.begin(), patterns.end(), fits_token);
    if (found != tokens.end()) return {&*found, patterns.size()};
  }
  return {};
}

/// The source as the compiler proper sees it. Empty if no defect can be in it, or if clang fails.
std::string suspect_source(const Device& device, const compiler::Unit& unit) {
  if (!unit.preprocessed.empty()) return unit.preprocessed;
  const compiler::UnitInput& input = unit.input;
  const compiler::Target& target = device.target();
  std::string text = join(
      compiler::parse_options(input.options, target, compiler::Tool::compiler, true).definitions,
      "\n");
  const bool is_plain = text.empty() && input.text.find('#') == std::string::npos;
  if (is_plain) return input.text;
  text += '\n' + input.text;
  for (const compiler::EmbeddedHeader& header : input.headers) text += '\n' + header.text;
  const std::vector<Token> tokens = compiler::tokens_of(text);
  const auto may_strike = [&](const Defect& defect) {
    return is_in_language(defect, unit) && has_words_of(defect, tokens);
  };
  if (find_defect(device, Defect::Trigger::code, may_strike) == nullptr) return {};
  try {
    Call::unlocked([&] { text = compiler::preprocessed_source(target, unit); });
  } catch (const compiler::Failure&) {
    return {};
  }
  return text;
}

/// What exposes the kernel to the defect. Empty if nothing does.
std::string cause_in_kernel(const Defect& defect, const BuiltKernel& kernel) {
  const compiler::LinkedKernel& code = kernel.code;
  if (kernel.recorded != nullptr || code.unit == nullptr || !is_in_language(defect, *code.unit))
    return {};
  const auto is_listed = [&](const std::string& name) {
    return persona::fits_any_pattern(defect.patterns, name);
  };
  if (defect.trigger == Defect::Trigger::kernels)
    return is_listed(kernel.name()) ? "a report names this kernel" : "";
  const auto found = std::ranges::find_if(code.builtins, is_listed);
  return found != code.builtins.end() ? "it calls " + *found : "";
}

/// Without `limits_groups`, it looks for a defect that fails the build.
const NamedDefect* kernel_defect(const BuiltKernel& kernel, const Device& device,
                                 bool limits_groups) {
  const auto strikes = [&](const Defect& defect) {
    return (defect.work_group_size != 0) == limits_groups &&
           !cause_in_kernel(defect, kernel).empty();
  };
  const NamedDefect* named = find_defect(device, Defect::Trigger::kernels, strikes);
  return named != nullptr ? named : find_defect(device, Defect::Trigger::builtins, strikes);
}

void fail_build(Build& build, const NamedDefect& named, const std::string& place,
                const std::string& cause, cl_int usual, std::string_view kernel = {}) {
  const Defect& defect = named.second;
  if (persona::parse_outcome(defect.outcome).kind != Outcome::Kind::wrong_data)
    build.log += format("{}: error: {}\n", place, defect.log.empty() ? defect.summary : defect.log);
  fail_by_defect(named, format("{}: {}", place, cause), usual, kernel);
}

}  // namespace

void apply_option_defects(const Build& build, const Device& device, cl_int usual) {
  const auto is_given = [&](const std::string& text) {
    return build.options.find(text) != std::string::npos;
  };
  const NamedDefect* named = find_defect(
      device, Defect::Trigger::options,
      [&](const Defect& defect) { return std::ranges::any_of(defect.patterns, is_given); });
  if (named == nullptr) return;
  const std::string& text = *std::ranges::find_if(named->second.patterns, is_given);
  fail_by_defect(*named, format("options contains \"{}\"", text), usual);
}

void apply_code_defects(Build& build, const Device& device, const compiler::Unit& unit,
                        cl_int usual) {
  const auto applies_here = [&](const Defect& defect) { return is_in_language(defect, unit); };
  if (unit.input.is_spirv || find_defect(device, Defect::Trigger::code, applies_here) == nullptr)
    return;
  const std::string source = suspect_source(device, unit);
  const std::vector<Token> tokens = compiler::tokens_of(source);
  std::span<const Token> found;
  const NamedDefect* named = find_defect(device, Defect::Trigger::code, [&](const Defect& defect) {
    if (applies_here(defect)) found = find_sequence(defect, tokens);
    return !found.empty();
  });
  if (named == nullptr) return;
  std::vector<std::string> words;
  for (const Token& token : found) words.emplace_back(token.text);
  const std::string_view file = found[0].file.empty()
                                    ? device.target().facts.text(persona::CompilerFact::source_name)
                                    : found[0].file;
  fail_build(build, *named, format("{}:{}", file, found[0].line),
             format("the source has `{}`", join(words, " ")), usual);
}

void apply_kernel_defects(Build& build, const Device& device, cl_int usual) {
  for (const BuiltKernel& kernel : build.kernels) {
    if (const NamedDefect* named = kernel_defect(kernel, device, false))
      fail_build(build, *named, "kernel " + kernel.name(), cause_in_kernel(named->second, kernel),
                 usual, kernel.name());
  }
}

const NamedDefect* group_size_defect(const BuiltKernel& kernel, const Device& device) {
  return kernel_defect(kernel, device, true);
}

}  // namespace clpersona::mockicd
