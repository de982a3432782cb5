#include "persona/catalogue/selection.hpp"

#include <algorithm>
#include <set>

#include "persona/catalogue/filter_terms.hpp"
#include "persona/catalogue/profile_loader.hpp"
#include "support/error.hpp"
#include "support/os/wildcards.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

void collect_offered_names(const Profile& profile, std::set<std::string>& names) {
  for (const Platform& platform : profile.platforms) {
    for (const Device& device : platform.devices) {
      for (std::string& name : offered_names(platform, device)) names.insert(std::move(name));
    }
  }
}

}  // namespace

std::string all_of_conditions(const std::vector<std::string>& conditions) {
  return conditions.size() > 1 ? '(' + join(conditions, ") and (") + ')' : join(conditions, "");
}

Selection select_personas(const Filter& filter) {
  Selection selection;
  ProfileLoader loader;
  std::set<std::string> offered;
  for (const CatalogueEntry& entry : catalogue()) {
    try {
      Profile profile = loader.load(entry.path);
      profile.name = entry.name;
      if (!filter.extension_names().empty()) collect_offered_names(profile, offered);
      if (filter.matches(profile)) selection.personas.push_back({entry, std::move(profile)});
    } catch (const Error& error) {
      selection.warnings.emplace_back(error.what());
    }
  }
  for (const std::string& name : filter.extension_names()) {
    if (std::ranges::none_of(offered,
                             [&](const auto& own) { return os::matches_wildcards(name, own); })) {
      selection.warnings.push_back(format("no persona offers {}{}", name,
                                          suggestion(name, {offered.begin(), offered.end()})));
    }
  }
  return selection;
}

}  // namespace clpersona::persona
