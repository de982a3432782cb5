#include "tools/html/device_facts.hpp"

#include <set>

#include "persona/conduct/conduct.hpp"
#include "persona/conduct/kernel_facts.hpp"
#include "persona/model/capabilities.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "tools/report/flat_profile.hpp"

namespace clpersona::tools {
namespace {

using DeviceFacts = std::vector<DeviceFact>;

DeviceFact answer_fact(std::string_view kind, persona::Scope scope, cl_uint id,
                       const persona::Answer& answer) {
  const Entry entry = answer_entry(scope, id, answer);
  DeviceFact fact{kind, entry.name, entry.text, answer.inferred, entry.number, !answer.ok()};
  if (fact.is_error) fact.value = "no answer: " + entry.text;
  if (entry.items) fact.value = *entry.items;
  return fact;
}

void add_answer_facts(std::string_view kind, persona::Scope scope, const persona::Answers& answers,
                      DeviceFacts& facts) {
  for (const auto& [id, answer] : answers.listed) {
    facts.push_back(answer_fact(kind, scope, id, answer));
  }
  // That a report does not show a query says nothing about the driver.
  if (!answers.others.inferred.empty()) return;
  facts.emplace_back(answer_fact(kind, scope, 0, answers.others)).name.clear();
}

void add_extension_facts(const persona::Platform& platform, const persona::Device& device,
                         DeviceFacts& facts) {
  const persona::Answer& list = device.info[CL_DEVICE_EXTENSIONS];
  if (list.ok()) facts.push_back({"extension", "", "no", list.inferred});
  std::set<std::string> seen;
  for (const std::string& name : extensions(device)) {
    if (seen.insert(name).second) facts.push_back({"extension", name, "yes", list.inferred});
  }
  for (const std::string& name : extensions(platform)) {
    if (!seen.insert(name).second) continue;
    facts.push_back({"extension", name, "yes, listed by the platform only",
                     platform.info[CL_PLATFORM_EXTENSIONS].inferred});
  }
}

void add_feature_facts(const persona::Device& device, DeviceFacts& facts) {
  const persona::Answer& list = device.info[CL_DEVICE_OPENCL_C_FEATURES];
  if (!list.ok()) return;
  facts.push_back({"feature", "", "no", list.inferred});
  for (const auto& feature : device.info.name_versions(CL_DEVICE_OPENCL_C_FEATURES)) {
    if (!feature.name.empty()) facts.push_back({"feature", feature.name, "yes", list.inferred});
  }
}

std::string without_prefix(std::string name, std::string_view prefix) {
  return name.starts_with(prefix) ? name.erase(0, prefix.size()) : name;
}

/// For example "yes: READ_WRITE, READ_ONLY for every image type; WRITE_ONLY for IMAGE2D".
std::string image_uses_text(const std::set<persona::ImageUse>& uses) {
  constexpr std::size_t image_type_count = 6;
  std::map<cl_mem_flags, std::vector<std::string>> types_by_access;
  for (const persona::ImageUse& use : uses) {
    types_by_access[use.access].push_back(
        without_prefix(symbol_name(persona::Symbols::mem_object_type, use.type), "CL_MEM_OBJECT_"));
  }
  std::map<std::string, std::vector<std::string>, std::greater<>> access_by_types;
  for (const auto& [access, types] : types_by_access) {
    access_by_types[types.size() == image_type_count ? "every image type" : join(types, ", ")]
        .push_back(access == 0 ? "no flags"
                               : without_prefix(flags_text(persona::Symbols::mem_flags, access),
                                                "CL_MEM_"));
  }
  std::vector<std::string> parts;
  parts.reserve(access_by_types.size());
  for (const auto& [types, access] : access_by_types) {
    parts.push_back(format("{} for {}", join(access, ", "), types));
  }
  return "yes: " + join(parts, "; ");
}

void add_format_facts(const persona::Device& device, DeviceFacts& facts) {
  const std::string& inferred = device.image_formats.inferred;
  std::map<persona::ImageFormat, std::set<persona::ImageUse>> uses;
  bool has_list = false;
  for (const auto& [use, list] : device.image_formats.lists) {
    has_list = has_list || list.error == CL_SUCCESS;
    for (const persona::ImageFormat listed : list.formats) uses[listed].insert(use);
  }
  // Most of a device's formats have the same uses.
  std::map<std::set<persona::ImageUse>, std::string> texts;
  for (const auto& [listed, own_uses] : uses) {
    std::string& text = texts[own_uses];
    if (text.empty()) text = image_uses_text(own_uses);
    facts.push_back({"format", image_format_text(listed), text, inferred});
  }
  const persona::Answer& support = device.info[CL_DEVICE_IMAGE_SUPPORT];
  if (support.ok() && device.info.number(CL_DEVICE_IMAGE_SUPPORT) == 0) {
    facts.push_back({"format", "", "no", support.inferred});
  } else if (has_list) {
    facts.push_back({"format", "", "no", inferred});
  }
}

DeviceFact stated_fact(std::string_view kind, const std::string& name, const persona::Fact& fact) {
  DeviceFact stated{.kind = kind, .name = name, .inferred = fact.inferred};
  if (const auto* items = std::get_if<std::vector<std::string>>(&fact.value)) {
    stated.value = *items;
  } else if (const auto* flag = std::get_if<bool>(&fact.value)) {
    stated.value = *flag ? "true" : "false";
  } else if (const auto* number = std::get_if<std::int64_t>(&fact.value)) {
    stated.value = std::to_string(*number);
    if (*number >= 0) stated.number = *number;
  } else {
    stated.value = std::get<std::string>(fact.value);
  }
  return stated;
}

std::string_view conduct_kind(std::string_view narrowed_name) {
  const std::string_view name = narrowed_name.substr(0, narrowed_name.find('@'));
  if (persona::find_rule(name) != nullptr) return "rule";
  if (persona::find_trait(name) != nullptr) return "trait";
  if (persona::find_measure(name) != nullptr) return "measure";
  return persona::find_kernel_fact(name) != nullptr ? "result" : "order";
}

void add_conduct_facts(const persona::Device& device, DeviceFacts& facts) {
  for (const auto& [name, fact] : device.conduct.entries) {
    DeviceFact& added = facts.emplace_back(stated_fact(conduct_kind(name), name, fact));
    const auto* text = std::get_if<std::string>(&fact.value);
    // A profile may spell one outcome in several ways.
    if (added.kind == "rule") added.value = outcome_text(persona::parse_outcome(*text));
    if (added.kind == "order") added.value = split(*text);
  }
}

void add_kernel_override_facts(const persona::Device& device, DeviceFacts& facts) {
  for (const auto& [kernel, overrides] : device.kernels) {
    for (const auto& [id, answer] : overrides.info) {
      facts.emplace_back(answer_fact("kernel", persona::Scope::work_group, id, answer))
          .name.insert(0, kernel + ':');
    }
    for (const auto& [name, fact] : overrides.conduct.entries) {
      facts.push_back(stated_fact("kernel", format("{}:{}", kernel, name), fact));
    }
  }
}

}  // namespace

std::vector<DeviceFact> device_facts(const persona::Platform& platform,
                                     const persona::Device& device) {
  DeviceFacts facts;
  add_answer_facts("platform", persona::Scope::platform, platform.info, facts);
  add_answer_facts("query", persona::Scope::device, device.info, facts);
  add_extension_facts(platform, device, facts);
  add_feature_facts(device, facts);
  add_format_facts(device, facts);
  add_conduct_facts(device, facts);
  add_kernel_override_facts(device, facts);
  for (const auto& [name, fact] : device.compiler.entries) {
    facts.push_back(stated_fact("compiler", name, fact));
  }
  for (const auto& [name, defect] : device.defects) {
    if (!defect.is_defined()) continue;
    // No probe records a defect, so it never counts as observed.
    facts.push_back({"defect", name, (defect.is_enabled ? "" : "turned off: ") + defect.summary,
                     "a known defect: " + defect.source});
  }
  return facts;
}

}  // namespace clpersona::tools
