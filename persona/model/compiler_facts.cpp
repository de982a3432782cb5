#include "persona/model/compiler_facts.hpp"

#include <algorithm>

#include "persona/model/capabilities.hpp"
#include "persona/model/compiler_inference.hpp"
#include "persona/model/language.hpp"
#include "persona/model/weight_steps.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

using FactKind = CompilerFactInfo::Kind;

constexpr CompilerFactInfo compiler_fact_table[] = {
#define FACT(name, kind, holds_for, ...) \
  {CompilerFact::name, #name, FactKind::kind, HoldsFor::holds_for},
#include "persona/model/tables/compiler_facts.def"
#undef FACT
};

constexpr std::size_t max_fact_items = 1024;
constexpr std::size_t max_fact_length = 1024;

/// What a strict compiler refuses, with the last language version that forbids it.
constexpr std::pair<CompilerFact, int> specified_refusals[] = {
    {CompilerFact::double_needs_pragma, 110},        {CompilerFact::refuses_variadic_macros, 200},
    {CompilerFact::refuses_unnamed_parameters, 310}, {CompilerFact::refuses_typed_enums, 310},
    {CompilerFact::refuses_variable_formats, 310},   {CompilerFact::refuses_variable_strings, 310},
};

/// The specification says nothing about inline PTX.
constexpr CompilerFact unspecified_refusals[] = {CompilerFact::refuses_invalid_ptx,
                                                 CompilerFact::refuses_unsynchronised_ptx};

constexpr CompilerFact loose_flags[] = {
    CompilerFact::accepts_pointer_integer_conversion, CompilerFact::accepts_incompatible_pointers,
    CompilerFact::accepts_implicit_int, CompilerFact::accepts_label_without_statement};

bool contains_only(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char character) {
    return is_identifier(std::string{'_', character}) ||
           punctuation.find(character) != std::string_view::npos;
  });
}

/// The value is pasted into a #define line, so it must not be able to inject other code.
bool is_macro_entry(std::string_view entry) {
  if (entry.starts_with('-')) return is_identifier(entry.substr(1));
  const std::size_t sign = entry.find('=');
  if (sign == std::string_view::npos || !is_identifier(entry.substr(0, sign))) return false;
  const std::string_view value = entry.substr(sign + 1);
  return contains_only(value, " \"()+,-./:@~") && std::ranges::count(value, '"') % 2 == 0 &&
         value.find("_Pragma") == std::string_view::npos;
}

bool is_processor(std::string_view text) {
  return text.empty() || (text.starts_with("gfx") && text.size() >= 6 && text.size() <= 7 &&
                          text.find_first_not_of("0123456789abcdef", 3) == std::string_view::npos);
}

void check_fact_text(FactKind kind, const std::string& text) {
  if (text.size() > max_fact_length) fail("exceeds the limit of {} characters", max_fact_length);
  const auto expect = [&](bool holds, std::string_view what) {
    if (!holds) fail("\"{}\" is not {}", printable(text), what);
  };
  if (kind == FactKind::dialect) {
    expect(text == "generic" || text == "ptx" || text == "amdgcn", "generic, ptx or amdgcn");
  } else if (kind == FactKind::processor) {
    expect(is_processor(text), "a processor such as gfx1100");
  } else if (kind == FactKind::language || kind == FactKind::languages) {
    const Language* language = find_language(text);
    expect(language != nullptr && language->name == text, "a language such as CL1.2");
  } else if (kind == FactKind::file_name) {
    expect(!text.empty() && contains_only(text, "<>.- "), "a plain file name");
  } else if (kind == FactKind::log) {
    expect(printable(text) == text, "free of control characters");
  } else if (kind == FactKind::options) {
    expect(text.starts_with('-') && contains_only(text, "-"), "an option's name");
  } else if (kind == FactKind::names) {
    expect(is_identifier(text), "the name of an extension or feature");
  } else if (kind == FactKind::steps) {
    expect(parse_weight_step(text).has_value(), "WEIGHT:VALUE, with two numbers from 1 to 1048576");
  } else {
    expect(is_macro_entry(text), "NAME=VALUE, with a plain value, or -NAME");
  }
}

}  // namespace

std::span<const CompilerFactInfo> all_compiler_facts() { return compiler_fact_table; }

const CompilerFactInfo* find_compiler_fact(std::string_view name) {
  const auto* info = std::ranges::find(compiler_fact_table, name, &CompilerFactInfo::name);
  return info != std::end(compiler_fact_table) ? info : nullptr;
}

std::string_view macro_name(std::string_view entry) {
  return entry.starts_with('-') ? entry.substr(1) : entry.substr(0, entry.find('='));
}

std::string_view compiler_fact_name(CompilerFact fact) {
  return compiler_fact_table[static_cast<std::size_t>(fact)].name;
}

bool is_driver_wide(std::string_view name) {
  const CompilerFactInfo* info = find_compiler_fact(name);
  return info != nullptr && info->holds_for == HoldsFor::driver;
}

void check_compiler_fact(std::string_view name, const Fact::Value& value) {
  const CompilerFactInfo* info = find_compiler_fact(name);
  if (info == nullptr) {
    std::vector<std::string> names;
    for (const CompilerFactInfo& row : compiler_fact_table) names.emplace_back(row.name);
    fail("unknown compiler fact \"{}\"{}", name, suggestion(name, names));
  }
  if (info->kind == FactKind::flag) {
    if (!std::holds_alternative<bool>(value)) fail("expected true or false");
  } else if (info->kind == FactKind::number) {
    const auto* number = std::get_if<std::int64_t>(&value);
    if (number == nullptr || *number < 0) fail("expected a number, 0 or more");
  } else if (info->kind < FactKind::languages) {
    if (!std::holds_alternative<std::string>(value)) fail("expected a string");
    check_fact_text(info->kind, std::get<std::string>(value));
  } else {
    const auto* items = std::get_if<std::vector<std::string>>(&value);
    if (items == nullptr) fail("expected a list of strings");
    if (items->size() > max_fact_items) fail("exceeds the limit of {} entries", max_fact_items);
    for (const std::string& item : *items) check_fact_text(info->kind, item);
  }
}

CompilerFacts::CompilerFacts(const Device& device) : facts_(device.compiler) {
  for (const CompilerFactInfo& info : compiler_fact_table) {
    if (facts_.entries.contains(info.name)) continue;
    facts_.entries[std::string(info.name)] = {infer_compiler_fact(device, info),
                                              "from the device's answers"};
  }
}

CompilerFacts CompilerFacts::strict(const Device& device) {
  using NameList = std::vector<std::string>;
  CompilerFacts facts(device);
  for (const CompilerFactInfo& info : compiler_fact_table) {
    if (info.kind != FactKind::languages ||
        std::ranges::count(unspecified_refusals, info.fact) != 0)
      continue;
    // This leaves the languages that the device reports, and no departure in any of them.
    facts.set(info.fact, infer_compiler_fact(device, info));
  }
  for (const auto& [fact, last_version] : specified_refusals) {
    NameList names;
    for (const Language& language : all_languages()) {
      if (!language.is_cpp && language.version <= last_version) names.emplace_back(language.name);
    }
    facts.set(fact, names);
  }
  for (const CompilerFact fact : loose_flags) facts.set(fact, false);
  facts.set(CompilerFact::half_needs_pragma, true);
  facts.set(CompilerFact::unadvertised, NameList());
  facts.set(CompilerFact::broken_compiler_error, std::int64_t{0});
  return facts;
}

void CompilerFacts::set(CompilerFact fact, Fact::Value to) {
  facts_.entries.find(compiler_fact_name(fact))->second.value = std::move(to);
}

bool CompilerFacts::lists(CompilerFact fact, std::string_view item) const {
  return std::ranges::count(list(fact), item) != 0;
}

const Fact::Value& CompilerFacts::value(CompilerFact fact) const {
  return facts_.entries.find(compiler_fact_name(fact))->second.value;
}

bool has_sub_groups(const Device& device) {
  return device.info.number(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0 ||
         has_extension(device, "cl_khr_subgroups") || has_extension(device, "cl_intel_subgroups");
}

bool has_non_uniform_work_groups(const Device& device) {
  const int version = opencl_version(device);
  return version >= 300 ? device.info.number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0
                        : version >= 200;
}

}  // namespace clpersona::persona
