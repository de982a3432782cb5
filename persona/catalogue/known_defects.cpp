#include "persona/catalogue/known_defects.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "persona/catalogue/catalogue.hpp"
#include "persona/json/defect_json.hpp"
#include "persona/json/value_text.hpp"
#include "support/os/files.hpp"
#include "support/os/wildcards.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

/// The answer fits one of the wildcards, and none of those that start with "!".
bool answer_fits(const std::string& query, const Node& wildcards, const Platform& platform,
                 const Device& device) {
  const Scope scope = query.starts_with("CL_PLATFORM") ? Scope::platform : Scope::device;
  const cl_uint id = wildcards.located([&] { return parse_query(scope, query); });
  const Answer& answer = (scope == Scope::platform ? platform.info : device.info)[id];
  if (!answer.ok()) return false;
  const std::string text(trim(answer_text(query_type(scope, id), answer)));
  bool fits = false;
  for (const std::string& wildcard : wildcards.texts()) {
    const bool excludes = wildcard.starts_with('!');
    if (!os::matches_wildcards(wildcard.substr(excludes ? 1 : 0), text)) continue;
    if (excludes) return false;
    fits = true;
  }
  return fits;
}

bool is_affected(const Node& defect, const Platform& platform, const Device& device) {
  return std::ranges::any_of(defect.at("devices").items(), [&](const Node& conditions) {
    return std::ranges::all_of(conditions.members(), [&](const auto& condition) {
      return answer_fits(condition.first, condition.second, platform, device);
    });
  });
}

using DefectTable = std::vector<std::pair<std::string, Node>>;

void add_to_device(const DefectTable& table, const Platform& platform, Device& device) {
  for (const auto& [name, node] : table) {
    const auto own = device.defects.find(name);
    const bool is_named = own != device.defects.end();
    if (is_named && own->second.is_defined()) {
      // An edited persona reaches the driver as a file with a copy of each defect.
      Defect shipped = read_defect(node, "devices");
      shipped.is_enabled = own->second.is_enabled;
      if (shipped == own->second && is_affected(node, platform, device))
        own->second.is_shipped = true;
      continue;
    }
    const bool is_enabled = !is_named || own->second.is_enabled;
    if (is_named) device.defects.erase(own);
    if (!is_affected(node, platform, device)) continue;
    Defect& defect = device.defects[name] = read_defect(node, "devices");
    defect.is_enabled = is_enabled;
    defect.is_shipped = true;
  }
}

void check_all_defined(const DefectTable& table, const Device& device) {
  for (const auto& [name, defect] : device.defects) {
    if (defect.is_defined()) continue;
    std::vector<std::string> names;
    for (const auto& row : table) names.push_back(row.first);
    fail("no defect is named \"{}\"{}", name, suggestion(name, names));
  }
}

const DefectTable& defect_table() {
  // It is never destroyed, since threads outlive exit(). A driver that was copied away from its
  // catalogue still loads a profile that refers to nothing.
  static const auto* const table = [] {
    const std::string path = installed_path(CLPERSONA_PROFILES_DIR "/shared/defects.json");
    if (!os::is_regular_file(path)) return new DefectTable();
    try {
      const auto* document = new Json(parse_json_object(os::read_file(path, max_profile_bytes)));
      return new DefectTable(Node(*document).members());
    } catch (const Error& error) {
      fail("{}: {}", path, error.what());
    }
  }();
  return *table;
}

}  // namespace

Defects known_defects() {
  Defects defects;
  for (const auto& [name, node] : defect_table()) defects[name] = read_defect(node, "devices");
  return defects;
}

void add_known_defects(Profile& profile) {
  const DefectTable& table = defect_table();
  for (Platform& platform : profile.platforms) {
    for (Device& device : platform.devices) {
      try {
        add_to_device(table, platform, device);
      } catch (const Error& error) {
        fail("shared/defects.json: {}", error.what());
      }
      check_all_defined(table, device);
    }
  }
}

}  // namespace clpersona::persona
