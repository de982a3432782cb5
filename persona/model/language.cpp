#include "persona/model/language.hpp"

#include <algorithm>

#include "persona/model/capabilities.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr Language language_table[] = {
    {"CL1.0", 100, CompilerFact::macros_cl10},
    {"CL1.1", 110, CompilerFact::macros_cl11},
    {"CL1.2", 120, CompilerFact::macros_cl12},
    {"CL2.0", 200, CompilerFact::macros_cl20},
    {"CL3.0", 300, CompilerFact::macros_cl30},
    {"CL3.1", 310, CompilerFact::macros_cl31},
    {"CLC++", 200, CompilerFact::macros_cl20, true},
    {"CLC++1.0", 200, CompilerFact::macros_cl20, true},
    {"CLC++2021", 300, CompilerFact::macros_cl30, true},
};

constexpr BuildOption option_table[] = {
#define OPTION(spelling, since, example, use, for_linker) \
  {spelling, since, example, BuildOption::Use::use, for_linker},
#include "persona/spec/tables/options.def"
#undef OPTION
};

constexpr std::string_view macro_table =
#include "persona/spec/tables/macros.def"
    ;

constexpr std::pair<std::string_view, std::string_view> equivalent_names[] = {
    {"cl_khr_fp64", "__opencl_c_fp64"},
    {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
};

void add_feature_macros(const Device& device, Macros& macros) {
  for (const NameVersion& feature : device.info.name_versions(CL_DEVICE_OPENCL_C_FEATURES)) {
    const std::string_view extension = equivalent_feature_name(feature.name);
    if (extension.empty() || macros.contains(extension)) macros[feature.name] = "1";
  }
}

}  // namespace

std::span<const Language> all_languages() { return language_table; }
std::span<const BuildOption> all_build_options() { return option_table; }

const Language* find_language(std::string_view name) {
  const auto* found = std::ranges::find_if(
      language_table, [&](const Language& row) { return equal_ignoring_case(row.name, name); });
  return found != std::end(language_table) ? found : nullptr;
}

bool is_identifier(std::string_view text) {
  constexpr std::string_view characters =
      "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return !text.empty() && characters.find(text[0]) > 9 &&
         text.find_first_not_of(characters) == std::string_view::npos;
}

std::vector<std::string> known_macros() { return split(macro_table); }

Macros specified_macros(const Device& device, int language_version) {
  Macros macros;
  for (const std::string& extension : extensions(device)) macros[extension] = "1";
  if (language_version >= 300) add_feature_macros(device, macros);
  std::erase_if(macros, [](const auto& macro) { return !is_identifier(macro.first); });

  for (const Language& language : language_table) {
    if (language.version > std::max(opencl_version(device), language_version)) continue;
    macros[format("CL_VERSION_{}_{}", language.version / 100, language.version / 10 % 10)] =
        std::to_string(language.version);
  }
  macros["__OPENCL_VERSION__"] = std::to_string(opencl_version(device));
  macros["__OPENCL_C_VERSION__"] = std::to_string(language_version);
  if (device.info.number(CL_DEVICE_ENDIAN_LITTLE) != 0) macros["__ENDIAN_LITTLE__"] = "1";
  if (device.info.number(CL_DEVICE_IMAGE_SUPPORT) != 0) macros["__IMAGE_SUPPORT__"] = "1";
  if (device.info.text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE") {
    macros["__EMBEDDED_PROFILE__"] = "1";
  }
  return macros;
}

Macros predefined_macros(const Device& device, const CompilerFacts& facts,
                         const Language* language) {
  const Language& effective =
      language != nullptr ? *language : *find_language(facts.text(CompilerFact::default_language));
  Macros macros = specified_macros(device, effective.version);
  const CompilerFact own = language != nullptr ? language->macros : CompilerFact::macros_default;
  for (const CompilerFact fact : {CompilerFact::macros, own}) {
    for (const std::string& entry : facts.list(fact)) {
      if (entry.starts_with('-')) {
        macros.erase(entry.substr(1));
      } else {
        const std::size_t sign = entry.find('=');
        macros[entry.substr(0, sign)] = entry.substr(sign + 1);
      }
    }
  }
  return macros;
}

std::string_view equivalent_feature_name(std::string_view name) {
  for (const auto& [extension, feature] : equivalent_names) {
    if (name == extension) return feature;
    if (name == feature) return extension;
  }
  return {};
}

}  // namespace clpersona::persona
