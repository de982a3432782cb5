#include "persona/edit/edits.hpp"

#include "persona/conduct/conduct.hpp"
#include "persona/conduct/defects.hpp"
#include "persona/conduct/kernel_facts.hpp"
#include "persona/edit/answer_edits.hpp"
#include "persona/edit/fact_edits.hpp"
#include "persona/edit/related_answers.hpp"
#include "persona/edit/related_features.hpp"
#include "persona/edit/topology.hpp"
#include "persona/model/compiler_facts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr std::size_t max_unwanted_names = 1024;
/// Each visits every device.
constexpr std::size_t max_arrangements = 2 * max_platforms;

/// The keys of a profile that --set takes as names. Each belongs to platforms or to devices.
struct Section {
  std::string_view name;
  void (*of_platform)(const Assignment&, Platform&);
  void (*of_device)(const Assignment&, Device&);
};

template <auto Assign, class Owner>
void assign_in_info(const Assignment& assignment, Owner& owner) {
  Assign(assignment, owner.info);
}

constexpr Section sections[] = {
    {"image_formats", nullptr, assign_image_formats},
    {"other_queries", nullptr, assign_in_info<assign_other_queries, Device>},
    {"buffers", nullptr, assign_in_info<assign_buffers, Device>},
    {"platform_other_queries", assign_in_info<assign_other_queries, Platform>, nullptr},
    {"platform_buffers", assign_in_info<assign_buffers, Platform>, nullptr},
    {"extension_functions", assign_extension_functions, nullptr},
    {"device_lists", assign_device_list, nullptr},
};

std::optional<std::pair<Scope, cl_uint>> assigned_query(const Assignment& assignment) {
  for (const Scope scope : {Scope::device, Scope::platform, Scope::work_group}) {
    if (const Query* query = find_query(scope, assignment.name)) return {{scope, query->id}};
  }
  if (!parse_unsigned(assignment.name)) return std::nullopt;
  const Scope scope = assignment.kernel.empty() ? Scope::device : Scope::work_group;
  return {{scope, parse_query(scope, assignment.name)}};
}

bool arranges(const Assignment& assignment) {
  return assignment.base_name() == "platforms" || assignment.base_name() == "devices";
}

bool is_conduct_name(std::string_view name) {
  return find_rule(name) != nullptr || find_trait(name) != nullptr ||
         find_measure(name) != nullptr || find_kernel_fact(name) != nullptr ||
         name == check_order_name;
}

void refuse_kernel(const Assignment& assignment, std::string_view what) {
  if (!assignment.kernel.empty()) fail("{} cannot be set for one kernel", what);
}

/// For a name that is neither a query nor anything else that our tables list.
void assign_defect_or_fail(const Assignment& assignment, Profile& profile,
                           const EditLookups& lookups) {
  const Defects known = lookups.known_defects != nullptr ? lookups.known_defects() : Defects();
  std::vector<std::string> names{std::string(all_defects_name)};
  for (const auto& defect : known) names.push_back(defect.first);
  for_each_device({}, profile, [&](const Device& device, auto, auto) {
    for (const auto& defect : device.defects) names.push_back(defect.first);
  });
  const bool defines = assignment.value.find("\"summary\"") != std::string::npos;
  if (defines || std::ranges::count(names, assignment.base_name()) != 0) {
    refuse_kernel(assignment, "a defect");
    return assign_defect(assignment, profile, known);
  }
  for (const Scope scope : {Scope::device, Scope::platform, Scope::work_group}) {
    for (const Query& query : queries_of(scope)) names.emplace_back(query.name);
  }
  std::ranges::move(conduct_names(), std::back_inserter(names));
  for (const CompilerFactInfo& fact : all_compiler_facts()) names.emplace_back(fact.name);
  for (const Section& section : sections) names.emplace_back(section.name);
  names.insert(names.end(), {"platforms", "devices"});
  fail("unknown query, rule or trait \"{}\"{}", assignment.name,
       suggestion(assignment.name, names));
}

void assign_fact(const Assignment& assignment, Profile& profile, const EditLookups& lookups) {
  const std::string name = assignment.base_name();
  const auto on_devices = [&](void (*assign)(const Assignment&, Device&)) {
    for_each_device(assignment, profile,
                    [&](Device& device, auto, auto) { assign(assignment, device); });
  };
  if (is_conduct_name(name)) return on_devices(assign_conduct);
  const Section* section = std::ranges::find(sections, name, &Section::name);
  const bool is_compiler_fact = find_compiler_fact(name) != nullptr;
  if (!is_compiler_fact && section == std::end(sections))
    return assign_defect_or_fail(assignment, profile, lookups);
  refuse_kernel(assignment, name);
  if (is_compiler_fact) return on_devices(assign_compiler_fact);
  if (section->of_device != nullptr) return on_devices(section->of_device);
  for_each_platform(assignment, profile,
                    [&](Platform& platform, auto) { section->of_platform(assignment, platform); });
}

std::set<std::string> all_offered_names(const Profile& profile) {
  std::set<std::string> offered;
  for (const Platform& platform : profile.platforms) {
    offered.merge(offered_names(Scope::platform, platform.info));
    for (const Device& device : platform.devices)
      offered.merge(offered_names(Scope::device, device.info));
  }
  return offered;
}

/// The profile's own spelling of an extension or feature.
std::string feature_name(const std::set<std::string>& offered, const std::string& typed,
                         NameTest is_offered_elsewhere) {
  for (const std::string& name : offered) {
    if (equal_ignoring_case(name, typed)) return name;
  }
  std::string lowered = lower_case(typed);
  const bool is_plausible = lowered.starts_with("cl") || lowered.starts_with("__opencl_c_");
  if (is_known_feature(lowered) || (is_plausible && is_offered_elsewhere(typed))) return lowered;
  fail("no persona has an extension or feature \"{}\"{}", typed,
       suggestion(typed, {offered.begin(), offered.end()}));
}

/// Each word is a name, or a device's number, a colon and a name.
void remove_extensions(Profile& profile, const std::vector<std::string>& names,
                       NameTest is_offered_elsewhere) {
  if (names.empty()) return;
  const std::vector<std::string> words = split(join(names, ","), ", ");
  if (words.empty()) fail("the name of the extension to remove is empty");
  if (words.size() > max_unwanted_names)
    fail("exceeds the limit of {} extensions", max_unwanted_names);
  const std::set<std::string> offered = all_offered_names(profile);
  std::vector<UnwantedNames> unwanted(profile.platforms.size());
  std::set<std::string> noted;
  for (const std::string& word : std::set(words.begin(), words.end())) {
    const std::size_t colon = word.find(':');
    const Assignment target{.position = colon == std::string::npos
                                            ? std::nullopt
                                            : parse_unsigned(word.substr(0, colon))};
    const std::size_t start = target.position ? colon + 1 : 0;
    const std::string name = feature_name(offered, word.substr(start), is_offered_elsewhere);
    noted.insert(word.substr(0, start) + name);
    if (target.position) {
      for_each_device(target, profile, [&](auto&, std::size_t at, std::size_t index) {
        unwanted[at].of_device[index].insert(name);
      });
    } else {
      for (UnwantedNames& of_platform : unwanted) of_platform.of_all.insert(name);
    }
  }
  for_each_platform({}, profile, [&](Platform& platform, std::size_t at) {
    update_related_answers(Platform(platform), platform, {}, unwanted[at]);
  });
  profile.origin.notes.push_back("without " + join({noted.begin(), noted.end()}, ", "));
}

void for_each_assignment(const std::vector<std::string>& texts,
                         const std::function<void(const Assignment&)>& apply) {
  for (const std::string& text : texts) {
    try {
      apply(parse_assignment(text));
    } catch (const Error& error) {
      fail("cannot set {}: {}", text.substr(0, 200), error.what());
    }
  }
}

/// A short edit of many devices could otherwise fill the memory.
void draw_for_values(const Profile& profile, const std::vector<std::string>& assignments,
                     std::size_t& budget) {
  constexpr std::size_t overhead = 64;
  std::size_t owners = 0;
  for (const Platform& platform : profile.platforms)
    owners += std::max<std::size_t>(platform.devices.size(), 1);
  for_each_assignment(assignments, [&](const Assignment& assignment) {
    const std::size_t size =
        (assignment.value.size() + overhead) * (assignment.position ? 1 : owners);
    if (size > budget)
      fail("counted for each device, the edits exceed the limit of {}", byte_size(max_edit_bytes));
    budget -= size;
  });
}

/// Many short edits of a long answer could otherwise take minutes.
void draw_for_search(const Assignment& assignment, Scope scope, cl_uint id, Profile& profile,
                     std::size_t& budget) {
  const auto draw = [&](const auto& owner, auto...) {
    const std::size_t size = owner.info[id].bytes.size();
    if (size > budget)
      fail("the answers that += and -= search exceed the limit of {}",
           byte_size(max_searched_bytes));
    budget -= size;
  };
  if (scope == Scope::platform) for_each_platform(assignment, profile, draw);
  if (scope == Scope::device) for_each_device(assignment, profile, draw);
}

void assign_queries(Profile& profile, const std::vector<std::string>& assignments,
                    std::size_t& budget) {
  std::vector<Platform> before;
  std::vector<ExplicitAnswers> explicit_answers(profile.platforms.size());
  for_each_assignment(assignments, [&](const Assignment& assignment) {
    const auto query = assigned_query(assignment);
    if (!query) return;
    if (before.empty()) before = profile.platforms;
    if (assignment.operation != Assignment::Operation::replace)
      draw_for_search(assignment, query->first, query->second, profile, budget);
    assign_query(assignment, query->first, query->second, profile, explicit_answers);
  });
  for (std::size_t at = 0; at < before.size(); ++at)
    update_related_answers(before[at], profile.platforms[at], explicit_answers[at]);
}

}  // namespace

void apply_edits(Profile& profile, const std::vector<std::string>& unwanted,
                 const std::vector<std::string>& assignments, const EditLookups& lookups,
                 EditBudget* budget) {
  if (unwanted.empty() && assignments.empty()) return;
  Profile edited = profile;
  EditBudget own{.values = SIZE_MAX, .searched = SIZE_MAX};
  if (budget == nullptr) budget = &own;
  std::size_t arrangements = 0;
  for_each_assignment(assignments, [&](const Assignment& assignment) {
    if (!arranges(assignment)) return;
    refuse_kernel(assignment, assignment.name);
    if (++arrangements > max_arrangements)
      fail("exceeds the limit of {} edits of platforms and devices", max_arrangements);
    (assignment.base_name() == "devices" ? arrange_devices : arrange_platforms)(assignment, edited,
                                                                                budget->copies);
  });
  draw_for_values(edited, assignments, budget->values);
  remove_extensions(edited, unwanted, lookups.is_offered);
  assign_queries(edited, assignments, budget->searched);
  // These come last, because a change of an answer drops the facts that depend on it.
  for_each_assignment(assignments, [&](const Assignment& assignment) {
    if (!arranges(assignment) && !assigned_query(assignment))
      assign_fact(assignment, edited, lookups);
  });
  for (const std::string& text : assignments) edited.origin.notes.push_back("set " + text);
  profile = std::move(edited);
}

}  // namespace clpersona::persona
