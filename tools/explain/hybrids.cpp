#include "tools/explain/hybrids.hpp"

#include <algorithm>
#include <numeric>

#include "persona/edit/promises.hpp"
#include "persona/model/capabilities.hpp"
#include "support/text.hpp"
#include "tools/explain/fact_differences.hpp"

namespace clpersona::tools {
namespace {

constexpr persona::Scope scope_of(const Sides<persona::Platform>& /*sides*/) {
  return persona::Scope::platform;
}
constexpr persona::Scope scope_of(const Sides<persona::Device>& /*sides*/) {
  return persona::Scope::device;
}

template <class Item>
void append(std::vector<Item>& to, std::vector<Item> items) {
  std::ranges::move(items, std::back_inserter(to));
}

std::string prefix_for(const Owner& owner, const Layout::Arrangement& arrangement) {
  if ((owner.device ? arrangement.devices : arrangement.platforms).size() == 1) return {};
  return format("{}:", arrangement.number_of(owner).value_or(0));
}

}  // namespace

std::string number_prefix(const Difference& difference, const Layout::Arrangement& arrangement) {
  return difference.owners.size() == 1 ? prefix_for(difference.owners[0], arrangement) : "";
}

template <class Visit>
void Hybrids::for_each_part(const Hybrid& hybrid, const Visit& visit) const {
  auto platform_owner = hybrid.arrangement.platforms.begin();
  auto device_owner = hybrid.arrangement.devices.begin();
  for (const persona::Platform& platform : hybrid.profile.platforms) {
    for (const persona::Device& device : platform.devices) {
      const Owner& owner = *device_owner++;
      visit(owner,
            Sides<persona::Device>{layout_.good_device(owner), device, layout_.bad_device(owner)});
    }
    const Owner& owner = *platform_owner++;
    visit(owner, Sides<persona::Platform>{layout_.good_platform(owner), platform,
                                          layout_.bad_platform(owner)});
  }
}

template <class Find>
bool Hybrids::add_differences(const Hybrid& reached, const Find& find) {
  Differences found;
  std::map<std::vector<std::string>, std::vector<Owner>> owners;
  for_each_part(reached, [&](const Owner& owner, const auto& sides) {
    for (Difference& difference : find(sides)) {
      difference.owners = {owner};
      owners[difference.assignments].push_back(owner);
      found.push_back(std::move(difference));
    }
  });
  // Eight equal cards that lack something are one difference, and not eight.
  std::set<std::pair<std::vector<Owner>, std::vector<std::string>>> known;
  for (const Difference& difference : differences_)
    known.emplace(difference.owners, difference.assignments);
  const std::size_t count = differences_.size();
  for (Difference& difference : found) {
    const std::vector<Owner>& all = owners[difference.assignments];
    if (all == reached.arrangement.devices || all == reached.arrangement.platforms)
      difference.owners = all;
    if (known.emplace(difference.owners, difference.assignments).second)
      differences_.push_back(std::move(difference));
  }
  drop_unusable(count);
  return differences_.size() != count;
}

Hybrids::Hybrids(persona::Profile good, Edits user_edits, const Layout& layout)
    : good_(std::move(good)),
      user_edits_(std::move(user_edits)),
      layout_(layout),
      differences_(layout.steps()) {
  const auto uncorrected = [&] {
    Layout::Arrangement arrangement = layout_.arrange(everything());
    Edits edits = edits_of(everything(), arrangement, false);
    return with_edits(std::move(arrangement), std::move(edits));
  };
  add_differences(uncorrected(), [](const auto& sides) {
    return feature_differences(scope_of(sides), sides.good.info, sides.bad.info);
  });
  add_differences(uncorrected(), []<class Part>(const Sides<Part>& sides) {
    Differences found = answer_differences(sides);
    if constexpr (std::is_same_v<Part, persona::Device>)
      append(found, fact_differences(sides.good, sides.bad));
    return found;
  });
  // Each pass may drag further facts along, but fewer.
  constexpr int max_passes = 4;
  const auto find_remaining = []<class Part>(const Sides<Part>& sides) {
    Differences found = remaining_differences(sides);
    if constexpr (std::is_same_v<Part, persona::Device>)
      append(found, remaining_fact_differences(sides));
    return found;
  };
  for (int pass = 0; pass < max_passes; ++pass) {
    if (!add_differences(exact(everything()), find_remaining)) break;
  }
}

Choice Hybrids::everything() const {
  Choice choice(differences_.size());
  std::iota(choice.begin(), choice.end(), 0);
  return choice;
}

void Hybrids::drop_unusable(std::size_t first) {
  const Layout::Arrangement arrangement = layout_.arrange(everything());
  const auto is_usable = [&](const Choice& choice) {
    try {
      with_edits(arrangement, edits_of(choice, arrangement, false));
      return true;
    } catch (const Error&) {
      return false;
    }
  };
  if (first == differences_.size() || is_usable(everything())) return;
  for (std::size_t index = differences_.size(); index-- > first;) {
    if (!is_usable({index}))
      differences_.erase(differences_.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

Edits Hybrids::after_user_edits(const Edits& edits) const {
  Edits all = user_edits_;
  append(all.assignments, edits.assignments);
  append(all.unwanted, edits.unwanted);
  return all;
}

Hybrid Hybrids::with_edits(Layout::Arrangement arrangement, Edits edits) const {
  Hybrid hybrid{std::move(edits), good_, std::move(arrangement)};
  after_user_edits(hybrid.edits).apply(hybrid.profile);
  return hybrid;
}

Edits Hybrids::edits_of(const Choice& choice, const Layout::Arrangement& arrangement,
                        bool is_brief) const {
  Edits edits{arrangement.assignments};
  for (const std::size_t index : choice) {
    const Difference& difference = differences_[index];
    if (difference.owners.size() == 1 && !arrangement.number_of(difference.owners[0])) continue;
    const std::string prefix = number_prefix(difference, arrangement);
    if (is_brief && !difference.unwanted.empty()) {
      edits.unwanted.push_back(prefix + difference.unwanted);
    } else if (is_brief && !difference.short_assignment.empty()) {
      edits.assignments.push_back(prefix + difference.short_assignment);
    } else {
      for (const std::string& text : difference.assignments)
        edits.assignments.push_back(prefix + text);
    }
  }
  return edits;
}

Hybrid Hybrids::brief(Choice choice) const {
  std::ranges::sort(choice);
  const Layout::Arrangement arrangement = layout_.arrange(choice);
  return with_edits(arrangement, edits_of(choice, arrangement, true));
}

Hybrid Hybrids::exact(Choice choice) const {
  std::ranges::sort(choice);
  const Layout::Arrangement arrangement = layout_.arrange(choice);
  // The corrections are found before facts are edited, since += starts from what is inferred.
  Choice answers = choice;
  std::erase_if(answers, [&](std::size_t index) { return differences_[index].queries.empty(); });
  std::vector<std::string> corrections;
  const auto correct = [&](const auto& find) {
    Edits edits = edits_of(answers, arrangement, false);
    append(edits.assignments, corrections);
    for_each_part(with_edits(arrangement, edits), [&](const Owner& owner, const auto& sides) {
      for (const std::string& text : find(sides))
        corrections.push_back(prefix_for(owner, arrangement) + text);
    });
  };
  correct([](const auto& sides) {
    return answer_corrections(scope_of(sides),
                              {sides.good.info, sides.reached.info, sides.bad.info});
  });
  correct([]<class Part>(const Sides<Part>& sides) {
    if constexpr (std::is_same_v<Part, persona::Device>) return fact_corrections(sides);
    return std::vector<std::string>();
  });
  Edits edits = edits_of(choice, arrangement, false);
  edits.assignments.insert(edits.assignments.begin() + std::ssize(arrangement.assignments),
                           corrections.begin(), corrections.end());
  return with_edits(arrangement, std::move(edits));
}

bool Hybrids::lacks_answer(const Hybrid& hybrid,
                           const std::function<bool(cl_uint)>& matters) const {
  bool lacks = false;
  for_each_part(hybrid, [&](const Owner& owner, const auto& sides) {
    for (const persona::Query& query : queries_of(scope_of(sides))) {
      if (!matters(query.id) || !sides.bad.info.has(query.id) || sides.reached.info.has(query.id))
        continue;
      const bool is_promised = (query.since != 0 && query.since <= opencl_version(sides.reached)) ||
                               !defining_extension(query, extensions(sides.reached)).empty();
      lacks = lacks || (is_promised && layout_.was_used(owner));
    }
  });
  return lacks;
}

}  // namespace clpersona::tools
