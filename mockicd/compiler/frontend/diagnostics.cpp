#include "mockicd/compiler/frontend/diagnostics.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/text_scanning.hpp"
#include "persona/model/capabilities.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

using persona::CompilerFact;

enum class Severity : std::uint8_t { silent, warning, error, fatal };

struct WarningRule {
  std::string_view group;
  std::string_view phrase;
  Severity severity;
  std::optional<CompilerFact> excused_by;

  bool is_newer_syntax() const { return severity == Severity::error && !excused_by; }
};

constexpr WarningRule warning_rules[] = {
#define DECIDED(group, phrase, fact) {group, phrase, Severity::error, CompilerFact::fact},
#define ERROR(group, phrase) {group, phrase, Severity::error},
#define WARNING(group, phrase) {group, phrase, Severity::warning},
#define SILENT(group, phrase) {group, phrase, Severity::silent},
#include "mockicd/compiler/tables/warnings.def"
#undef DECIDED
#undef ERROR
#undef WARNING
#undef SILENT
};

/// A warning of clang that is an error if the fact holds, whatever the options.
struct RefusedWarning {
  CompilerFact fact;
  std::string_view phrase;
  std::string_view quoted_words;  ///< if there are any, the quoted source has one of them
};

constexpr RefusedWarning refused_warnings[] = {
    {CompilerFact::refuses_unnamed_parameters, "omitting the parameter name"},
    {CompilerFact::refuses_repeated_access, "_only' declaration specifier"},
    {CompilerFact::refuses_mismatched_load_pointers, "incompatible pointer types passing",
     "vload vstore fract( modf( sincos( frexp("},
    {CompilerFact::refuses_mismatched_atomic_pointers, "incompatible pointer types passing",
     "atomic_fetch_ atomic_load atomic_store atomic_exchange atomic_compare_ atomic_flag_"},
};

constexpr std::pair<std::string_view, Severity> severity_labels[] = {
    {"warning: ", Severity::warning},
    {"error: ", Severity::error},
    {"fatal error: ", Severity::fatal}};

/// -Werror leaves this group alone.
constexpr std::string_view message_group = "#pragma-messages";

constexpr std::string_view host_phrases[] = {
    "Too many open files", "Cannot allocate memory",           "out of memory", "No space left",
    "Input/output error",  "Resource temporarily unavailable", "IO failure"};

/// A shell or the dynamic loader exits with this or more if it cannot start a program.
constexpr int first_start_status = 126;

bool mentions_any(std::string_view text, std::span<const std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view it) { return mentions(text, it); });
}

struct Diagnostic {
  /// "int-conversion" for a message that ends with "[-Wint-conversion]".
  std::string_view group() const {
    const std::size_t start = message.rfind(" [-W");
    if (start == std::string_view::npos || !message.ends_with(']')) return {};
    return message.substr(start + 4, message.size() - start - 5);
  }

  std::string_view place;  ///< "file:line:column: ", or empty
  Severity severity = Severity::silent;
  std::string_view message;
  std::string includers;  ///< the lines before it
  std::string details;    ///< the lines after it: the quoted source, and notes
};

/// Reads a line such as "k.cl:1:2: warning: text". The first label counts, as text may hold
/// another.
std::optional<Diagnostic> parse_heading(std::string_view line) {
  for (std::size_t at = 0;; at += 2) {
    const std::string_view rest = line.substr(at);
    if (rest.starts_with("note: ")) return std::nullopt;
    for (const auto& [label, severity] : severity_labels) {
      if (!rest.starts_with(label)) continue;
      return Diagnostic{line.substr(0, at), severity, rest.substr(label.size())};
    }
    at = line.find(": ", at);
    if (at == std::string_view::npos) return std::nullopt;
  }
}

/// Quoted source may look like anything. It has a margin from clang 17, and a caret below before.
bool quotes_source(std::string_view line, std::string_view following) {
  const std::size_t margin = line.find_first_not_of(" 0123456789");
  if (margin != 0 && margin != std::string_view::npos && line[margin] == '|') return true;
  const std::string_view next = take_line(following);
  return mentions(next, "^") && next.find_first_not_of(" ~^") == std::string_view::npos;
}

/// Leaves out the last line, which counts the diagnostics.
std::vector<Diagnostic> parse_diagnostics(std::string_view text) {
  std::vector<Diagnostic> found;
  std::string includers;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const bool is_quote = quotes_source(line, text);
    if (auto heading = is_quote ? std::nullopt : parse_heading(line)) {
      found.push_back(std::move(*heading));
      found.back().includers = std::exchange(includers, {});
    } else if (!is_quote && line.starts_with("In file included from ")) {
      includers.append(line) += '\n';
    } else if (!found.empty() && !(text.empty() && line.ends_with(" generated."))) {
      found.back().details.append(std::exchange(includers, {})).append(line) += '\n';
    }
  }
  return found;
}

bool refuses_warnings(const Options& options) {
  return options.has("-Werror") && !options.has("-w");
}

/// Returns null if every version of clang treats the warning alike.
const WarningRule* rule_for(const Diagnostic& warning) {
  const auto* rule = std::ranges::find_if(warning_rules, [&](const WarningRule& row) {
    return row.group == warning.group() && mentions(warning.message, row.phrase);
  });
  return rule != std::end(warning_rules) ? rule : nullptr;
}

/// clang 22 knows more extensions, and warns if one is enabled in too old a language version.
bool doubts_own_extension(const Diagnostic& warning, const Target& target, const Options& options) {
  const std::string_view name = text_after(warning.message, "unsupported OpenCL extension '");
  return !name.empty() && persona::predefined_macros(target.device, target.facts, options.language)
                              .contains(name.substr(0, name.find('\'')));
}

bool is_refused_warning(const Diagnostic& warning, const Target& target, const Options& options) {
  return std::ranges::any_of(refused_warnings, [&](const RefusedWarning& row) {
    const auto is_quoted = [&](const std::string& word) { return mentions(warning.details, word); };
    return mentions(warning.message, row.phrase) && target.holds(row.fact, options.language) &&
           (row.quoted_words.empty() || std::ranges::any_of(split(row.quoted_words), is_quoted));
  });
}

/// What the persona's compiler makes of something that clang warns about.
Severity severity_of(const Diagnostic& warning, const Target& target, const Options& options) {
  if (is_refused_warning(warning, target, options)) return Severity::error;
  const std::string group(warning.group());
  const WarningRule* rule = rule_for(warning);
  const bool has_rule = rule != nullptr;
  if (has_rule && rule->severity == Severity::silent) return Severity::silent;
  if (doubts_own_extension(warning, target, options)) return Severity::silent;
  if (has_rule && rule->is_newer_syntax()) return Severity::error;
  const bool is_refused = has_rule && rule->excused_by && !target.facts.flag(*rule->excused_by);
  // A compiler that refuses such a label cannot parse it, so no option helps.
  if (is_refused && rule->excused_by == CompilerFact::accepts_label_without_statement) {
    return Severity::error;
  }
  if (options.warnings_off.contains(group)) return Severity::silent;
  if ((is_refused || (refuses_warnings(options) && group != message_group)) &&
      !options.warnings_off.contains("error=" + group)) {
    return Severity::error;
  }
  return options.has("-w") ? Severity::silent : Severity::warning;
}

std::string log_of(const std::vector<Diagnostic>& diagnostics) {
  std::string log;
  std::size_t warnings = 0;
  std::size_t errors = 0;
  for (const Diagnostic& each : diagnostics) {
    const auto* label = std::ranges::find_if(
        severity_labels, [&](const auto& row) { return row.second == each.severity; });
    if (label == std::end(severity_labels)) continue;
    log += format("{}{}{}{}\n{}", each.includers, each.place, label->first, each.message,
                  each.details);
    ++(each.severity == Severity::warning ? warnings : errors);
  }
  std::vector<std::string> counts;
  if (warnings != 0) counts.push_back(counted(warnings, "warning"));
  if (errors != 0) counts.push_back(counted(errors, "error"));
  return counts.empty() ? log : log + join(counts, " and ") + " generated.\n";
}

/// The prelude and clang's headers come before the source, and nothing in it can break them.
bool is_in_source(const Diagnostic& error) {
  return !error.place.empty() && !error.place.starts_with("<stdin>:") &&
         !error.includers.starts_with("In file included from <stdin>:");
}

/// Parts of the names that these extensions add, and that neither clang nor we declare.
constexpr std::pair<std::string_view, const char*> undeclared_names[] = {
    {"'counter32_t", "cl_ext_atomic_counters_32"},
    {"'intel_sub_group_2d_block_", "cl_intel_subgroup_2d_block_io"},
    {"'intel_subgroup_block_", "cl_intel_subgroup_extended_block_read"},
    {"_matrix_mad_k", "cl_intel_subgroup_matrix_multiply_accumulate"},
    {"named_barrier", "cl_khr_subgroup_named_barrier"},
    {"'NamedBarrier_t", "cl_khr_subgroup_named_barrier"},
};

bool uses_undeclared_extension(const Diagnostic& error, const Target& target) {
  constexpr std::string_view unknown[] = {"undeclared", "implicit declaration",
                                          "unknown type name"};
  return mentions_any(error.message, unknown) &&
         std::ranges::any_of(undeclared_names, [&](const auto& row) {
           return mentions(error.message, row.first) &&
                  persona::has_extension(target.device, row.second);
         });
}

/// Whether the persona's compiler may well accept what fails only because of our clang's version.
bool needs_other_clang(const Diagnostic& error, const Target& target, const Options& options) {
  if (const WarningRule* rule = rule_for(error); rule != nullptr && rule->is_newer_syntax()) {
    return target.facts.flag(CompilerFact::accepts_label_without_statement);
  }
  if (error.message.starts_with("internal error")) return true;
  if (mentions(error.message, "changes address space of nested pointer")) {
    return target.holds(CompilerFact::accepts_nested_spaces, options.language);
  }
  if (mentions(error.message, "kernel parameters may not contain pointers")) {
    return target.effective_language(options.language).version >= 200;
  }
  constexpr std::string_view unknown[] = {"unknown builtin", "undeclared identifier",
                                          "implicit declaration"};
  return target.dialect == Target::Dialect::amdgcn && mentions_any(error.message, unknown) &&
         mentions(error.message, " '__builtin_amdgcn_");
}

/// Returns npos if `source` has no such place.
std::size_t offset_of(std::string_view line_and_column, std::string_view source) {
  std::string_view rest = source;
  for (auto line = leading_number(line_and_column); line > 1 && !rest.empty(); --line) {
    take_line(rest);
  }
  const std::uint64_t column = leading_number(text_after(line_and_column, ":"));
  return column - 1 < rest.size() ? source.size() - rest.size() + column - 1 : std::string::npos;
}

/// The last character of `code` outside comments and white space. It may be wrong on a line that
/// has a comment's opening inside a string.
char last_code_character(std::string_view code) {
  char last = ' ';
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code.substr(at, 2) == "//") {
      at = std::min(code.find('\n', at), code.size());
    } else if (code.substr(at, 2) == "/*") {
      at = std::min(code.find("*/", at + 2), code.size()) + 1;
    } else if (!trim(code.substr(at, 1)).empty()) {
      last = code[at];
    }
  }
  return last;
}

}  // namespace

std::vector<std::string> diagnostic_arguments() {
  return {"-Wno-unknown-warning-option", "-Wno-error=implicit-int",
          "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion"};
}

std::string diagnostic_pragmas() {
  std::set<std::string_view> groups;
  for (const WarningRule& rule : warning_rules) {
    if (rule.is_newer_syntax()) groups.insert(rule.group);
  }
  std::string text;
  for (const std::string_view group : groups) {
    text += format("#pragma clang diagnostic warning \"-W{}\"\n", group);
  }
  return text;
}

std::vector<std::string> further_diagnostic_arguments(std::string_view errors) {
  if (std::ranges::none_of(parse_diagnostics(errors), [](const Diagnostic& each) {
        return each.severity == Severity::error && mentions(each.message, " [-W");
      })) {
    return {};
  }
  std::set<std::string> arguments;
  for (const WarningRule& rule : warning_rules)
    arguments.insert(format("-Wno-error={}", rule.group));
  return {arguments.begin(), arguments.end()};
}

std::string strictness_of(const Target& target) {
  std::string text;
  for (const WarningRule& rule : warning_rules) {
    text += format("{} {} {} {}\n", rule.group, rule.phrase, static_cast<int>(rule.severity),
                   rule.excused_by && target.facts.flag(*rule.excused_by));
  }
  return text;
}

std::string judged_log(const os::ProcessResult& result, const Target& target,
                       const Options& options) {
  std::vector<Diagnostic> diagnostics = parse_diagnostics(result.errors);
  for (Diagnostic& each : diagnostics) {
    if (each.severity == Severity::warning) each.severity = severity_of(each, target, options);
  }
  const auto error = std::ranges::find_if(
      diagnostics, [](const Diagnostic& each) { return each.severity >= Severity::error; });
  if (result.succeeded() && error == diagnostics.end()) return log_of(diagnostics);
  if (is_host_failure(result) || error == diagnostics.end() || !is_in_source(*error)) {
    throw Failure{Failure::Cause::unmodelled,
                  format("error: clang failed with {}, through no fault of the source: {}",
                         result.ending(), result.errors),
                  "host-failure"};
  }
  if (needs_other_clang(*error, target, options) || uses_undeclared_extension(*error, target)) {
    throw Failure{
        Failure::Cause::unmodelled,
        format("error: the persona's compiler may accept this, but clpersona cannot: {}\n{}",
               error->message, log_of(diagnostics)),
        "beyond-clang"};
  }
  throw Failure{Failure::Cause::source, log_of(diagnostics)};
}

std::set<std::string> undeclared_calls(std::string_view errors) {
  constexpr std::string_view phrases[] = {"undeclared identifier '",
                                          "implicit declaration of function '"};
  std::set<std::string> names;
  for (const Diagnostic& error : parse_diagnostics(errors)) {
    if (error.severity < Severity::error || !mentions_any(error.message, phrases)) continue;
    const std::string_view quoted = text_after(error.message, "'");
    const std::string name(quoted.substr(0, quoted.find('\'')));
    if (persona::is_identifier(name) && !name.starts_with("__builtin_") &&
        mentions(error.details, name + '(')) {
      names.insert(name);
    }
  }
  return names;
}

bool is_host_failure(const os::ProcessResult& result) {
  if (result.succeeded()) return false;
  if (result.status >= first_start_status) return true;
  const std::vector<Diagnostic> diagnostics = parse_diagnostics(result.errors);
  if (diagnostics.empty()) return mentions_any(result.errors, host_phrases);
  return mentions(result.errors, "\nLLVM ERROR: ") ||
         std::ranges::any_of(diagnostics, [](const Diagnostic& each) {
           return (each.severity == Severity::fatal || each.place.empty()) &&
                  mentions_any(each.message, host_phrases);
         });
}

std::optional<std::string> with_labels_completed(std::string_view source, std::string_view errors,
                                                 const Target& target, const Options& options) {
  if (!target.facts.flag(CompilerFact::accepts_label_without_statement) ||
      refuses_warnings(options)) {
    return std::nullopt;
  }
  constexpr std::string_view phrases[] = {"expected expression", "expected statement",
                                          "label at end of compound statement"};
  const std::string file = target.facts.text(CompilerFact::source_name) + ':';
  std::set<std::size_t, std::greater<>> offsets;
  for (const Diagnostic& error : parse_diagnostics(errors)) {
    if (error.severity != Severity::error || !error.place.starts_with(file) ||
        !mentions_any(error.message, phrases)) {
      continue;
    }
    const std::size_t offset = offset_of(error.place.substr(file.size()), source);
    if (offset != std::string::npos && source[offset] != ';' &&
        last_code_character(source.substr(0, offset)) == ':') {
      offsets.insert(offset);
    }
  }
  if (offsets.empty()) return std::nullopt;
  std::string completed(source);
  for (const std::size_t offset : offsets) completed.insert(offset, ";");
  return completed;
}

}  // namespace clpersona::mockicd::compiler
