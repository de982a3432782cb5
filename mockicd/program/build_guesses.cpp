#include "mockicd/program/build_guesses.hpp"

#include <algorithm>

#include "mockicd/compiler/frontend/compile.hpp"
#include "mockicd/compiler/options.hpp"
#include "mockicd/compiler/spirv.hpp"
#include "mockicd/compiler/text_scanning.hpp"
#include "mockicd/core/call.hpp"
#include "mockicd/program/build_errors.hpp"
#include "persona/edit/edits.hpp"
#include "persona/exchange/included_files.hpp"
#include "persona/model/capabilities.hpp"
#include "persona/spec/split_options.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

using compiler::mentions;
using persona::CompilerFact;

/// Each costs a run of clang.
constexpr std::size_t max_alternatives = 8;

constexpr std::string_view refusal_prefixes[] = {"refuses_", "lacks_", "reserves_"};
constexpr CompilerFact other_refusals[] = {
    CompilerFact::double_needs_pragma,   CompilerFact::infinity_is_not_constant,
    CompilerFact::space_casts_give_void, CompilerFact::builtins_need_private_pointers,
    CompilerFact::follows_c99_inline,    CompilerFact::reinterprets_with_functions};
/// What most compilers accept.
constexpr CompilerFact usual_leniencies[] = {CompilerFact::accepts_pointer_integer_conversion,
                                             CompilerFact::accepts_incompatible_pointers,
                                             CompilerFact::accepts_implicit_int};

void append_guesses(Guesses& all, const Guesses& more) {
  all.insert(all.end(), more.begin(), more.end());
}

bool is_refusal(const persona::CompilerFactInfo& info) {
  return std::ranges::count(other_refusals, info.fact) != 0 ||
         std::ranges::any_of(refusal_prefixes,
                             [&](std::string_view it) { return info.name.starts_with(it); });
}

/// What this compiler is guessed to refuse, and others accept. A leniency that it is not known to
/// have is no such guess: the specification demands that refusal.
Guesses guessed_refusals(const Device& device, const persona::Language& language) {
  Guesses all;
  if (device.strict) return all;
  const compiler::Target& target = device.target();
  for (const persona::CompilerFactInfo& info : persona::all_compiler_facts()) {
    if (is_refusal(info) && target.holds(info.fact, &language))
      append_guesses(all, compiler_guess(device, info.fact, format("-={}", language.name)));
  }
  for (const CompilerFact fact : usual_leniencies) {
    if (!target.facts.flag(fact)) append_guesses(all, compiler_guess(device, fact, "=true"));
  }
  return all;
}

bool is_feature_name(std::string_view name) { return name.starts_with("__opencl_c_"); }
bool is_extension_macro(std::string_view name) {
  return name.starts_with("cl_") || name.starts_with("cles_");
}

/// The extensions and features that the text names, if the device's list of them is a guess.
Guesses guessed_absences(const Device& device, const std::string& text) {
  Guesses all;
  const persona::Macros offered = persona::specified_macros(device.profile, 300);
  for (const std::string& name : persona::known_macros()) {
    if (offered.contains(name) || !mentions(text, name)) continue;
    if (is_extension_macro(name))
      append_guesses(all, answer_guess(device, CL_DEVICE_EXTENSIONS, "+=" + name));
    if (is_feature_name(name))
      append_guesses(all,
                     answer_guess(device, CL_DEVICE_OPENCL_C_FEATURES, format("+={} 3.0.0", name)));
  }
  return all;
}

/// The macros of the source that the compiler is guessed to define. Those that it is guessed to
/// lack count only if the error asks for one, or else any vendor's branch might excuse a broken
/// one.
Guesses guessed_macros(const Device& device, const persona::Language* language,
                       const std::string& source, const std::string& log) {
  const compiler::Target& target = device.target();
  const persona::Macros defined =
      persona::predefined_macros(device.profile, target.facts, language);
  // The answers decide these, whatever the device.
  const auto is_specified = [&](const std::string& name) {
    return is_extension_macro(name) || is_feature_name(name) || name.starts_with("CL_") ||
           name.starts_with("__OPENCL_") || name == "__IMAGE_SUPPORT__" ||
           name == "__ENDIAN_LITTLE__" || name == "__EMBEDDED_PROFILE__";
  };
  Guesses all;
  for (const CompilerFact fact :
       {CompilerFact::macros,
        language != nullptr ? language->macros : CompilerFact::macros_default}) {
    for (const std::string& entry : target.facts.list(fact)) {
      const std::string name = entry.substr(0, entry.find('='));
      if (defined.contains(name) && !is_specified(name) && mentions(source, name))
        append_guesses(all, compiler_guess(device, fact, "-=" + name));
    }
  }
  const bool is_directive = mentions(log, "#error");
  const std::string subject = subject_of_error(log);
  for (const std::string& name : persona::known_macros()) {
    if (!defined.contains(name) && !is_specified(name) &&
        (name == subject || (is_directive && mentions(source, name))))
      append_guesses(all, compiler_guess(device, CompilerFact::macros, format("+={}=1", name)));
  }
  all.resize(std::min(all.size(), max_alternatives));
  return all;
}

std::string text_with_includes(const compiler::UnitInput& input) {
  try {
    const persona::BuildTexts found =
        persona::find_build_texts(input.text, persona::SearchOptions(input.options), input.headers);
    std::string text;
    for (const persona::BuildText& each : found.texts) text += each.content;
    return text;
  } catch (const Error&) {
    return input.text;
  }
}

/// It needs no lock.
bool compiles_with(const Guesses& changes, const Device& device, const compiler::UnitInput& input) {
  persona::Profile trial{.platforms = {{.info = device.platform.profile.info,
                                        .devices = {{.info = device.profile.info,
                                                     .compiler = device.profile.compiler}}}}};
  std::vector<std::string> settings;
  for (const Guess& guess : changes)
    settings.push_back(guess.setting.substr(guess.setting.find(guess.fact)));
  try {
    persona::set_answers(trial, settings);
    const compiler::Target target(trial.platforms[0].devices[0], device.strict);
    const compiler::Options options =
        compiler::parse_options(input.options, target, compiler::Tool::compiler);
    compiler::compile_unit(target, input, options, compiler::CodeKind::none);
    return true;
  } catch (const compiler::Failure&) {
    return false;
  } catch (const Error&) {
    return false;
  }
}

/// Drops those of `sufficient` that are not needed, by halves first, as most are not.
template <class Test>
Guesses fewest_of(Guesses sufficient, const Test& passes) {
  for (std::size_t step = (sufficient.size() + 1) / 2;; step = (step + 1) / 2) {
    for (std::size_t at = 0; at < sufficient.size();) {
      Guesses fewer = sufficient;
      const auto first = fewer.begin() + static_cast<std::ptrdiff_t>(at);
      fewer.erase(first, first + static_cast<std::ptrdiff_t>(std::min(step, fewer.size() - at)));
      if (!fewer.empty() && passes(fewer)) {
        sufficient = std::move(fewer);
      } else {
        at += step;
      }
    }
    if (step <= 1) return sufficient;
  }
}

}  // namespace

Guesses option_guesses(const Device& device, std::string_view options) {
  constexpr std::string_view language_option = "-cl-std=";
  const compiler::Target& target = device.target();
  Guesses all;
  for (const std::string& word : persona::split_options(options)) {
    if (word.starts_with(language_option)) {
      const persona::Language* language =
          persona::find_language(word.substr(language_option.size()));
      if (language != nullptr && !device.strict &&
          !target.facts.lists(CompilerFact::languages, language->name))
        append_guesses(
            all, compiler_guess(device, CompilerFact::languages, format("+={}", language->name)));
    } else if (const persona::BuildOption* option = compiler::find_build_option(word);
               option != nullptr && !compiler::accepts_option(target, *option)) {
      const bool is_specified = option->since != 0;
      append_guesses(
          all, compiler_guess(device,
                              is_specified ? CompilerFact::refused_options : CompilerFact::options,
                              format("{}={}", is_specified ? '-' : '+', option->spelling)));
    }
  }
  return all;
}

Guesses guesses_behind(const compiler::Failure& failure, const Device& device,
                       const compiler::UnitInput& input) {
  const compiler::Target& target = device.target();
  const persona::Language* language =
      compiler::parse_options(input.options, target, compiler::Tool::compiler, true).language;
  std::string source;
  if (!input.is_spirv) Call::unlocked([&] { source = text_with_includes(input); });

  // These only ever let more compile, so one trial shows whether any of them matters.
  Guesses lifted = option_guesses(device, input.options);
  if (failure.cause != compiler::Failure::Cause::source && lifted.empty()) return {};
  append_guesses(lifted, guessed_refusals(device, target.effective_language(language)));
  // Each of these may as well break something.
  Guesses alternatives = guessed_absences(device, source + failure.log);
  if (input.is_spirv) {
    append_guesses(alternatives, answer_guess(device, CL_DEVICE_IL_VERSION,
                                              "+=" + compiler::spirv_version_name(input.text)));
  }
  alternatives.resize(std::min(alternatives.size(), max_alternatives));
  append_guesses(alternatives, guessed_macros(device, language, source, failure.log));

  Guesses found;
  const auto passes = [&](const Guesses& changes) { return compiles_with(changes, device, input); };
  Call::unlocked([&] {
    if (!lifted.empty() && passes(lifted)) {
      found = fewest_of(lifted, passes);
      return;
    }
    const auto one =
        std::ranges::find_if(alternatives, [&](const Guess& it) { return passes({it}); });
    if (one != alternatives.end()) found = {*one};
  });
  return found;
}

}  // namespace clpersona::mockicd
