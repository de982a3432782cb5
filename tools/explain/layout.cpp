#include "tools/explain/layout.hpp"

#include <algorithm>

#include "persona/model/summary.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::tools {
namespace {

/// For each device, its platform's position and its own.
std::vector<Owner> device_places(const persona::Profile& profile) {
  std::vector<Owner> places;
  for (std::size_t at = 0; at < profile.platforms.size(); ++at) {
    for (std::size_t index = 0; index < profile.platforms[at].devices.size(); ++index)
      places.push_back({at, index});
  }
  return places;
}

std::vector<Owner> used_places(const persona::Profile& profile, const std::set<std::size_t>& used) {
  const std::vector<Owner> all = device_places(profile);
  std::vector<Owner> places;
  for (const std::size_t number : used) {
    if (number < all.size()) places.push_back(all[number]);
  }
  return places;
}

const persona::Device& device_at(const persona::Profile& profile, const Owner& place) {
  return profile.platforms[place.platform].devices[place.device.value_or(0)];
}

bool has_model(const persona::Profile& profile, const persona::Device& device) {
  return std::ranges::any_of(profile.platforms, [&](const persona::Platform& platform) {
    return std::ranges::any_of(platform.devices,
                               [&](const auto& own) { return is_same_model(own, device); });
  });
}

std::string layout_title(const persona::Device& device) { return device_title(device); }

std::string layout_title(const persona::Platform& platform) {
  return format("{}{}", platform.info.text(CL_PLATFORM_NAME),
                platform.devices.empty() ? " (no device)" : "");
}

/// A run of equal titles is shown once, with its length.
std::string titles_text(const std::vector<std::string>& titles) {
  std::vector<std::string> runs;
  for (auto start = titles.begin(), end = start; start != titles.end(); start = end) {
    while (end != titles.end() && *end == *start) ++end;
    runs.push_back(end - start > 1 ? format("{} x {}", end - start, *start) : *start);
  }
  return runs.empty() ? "none" : join(runs, ", ");
}

bool is_step_taken(const Choice& steps, std::optional<std::size_t> step) {
  return step && std::ranges::count(steps, *step) != 0;
}

template <class Item>
std::string layout_titles(const std::vector<Item>& items) {
  std::vector<std::string> titles;
  titles.reserve(items.size());
  for (const Item& item : items) titles.push_back(layout_title(item));
  return titles_text(titles);
}

bool can_become(const persona::Device& /*source*/, const persona::Device& /*item*/) { return true; }

/// An edit can copy a device, but cannot make one.
bool can_become(const persona::Platform& source, const persona::Platform& item) {
  return !source.devices.empty() || item.devices.empty();
}

template <class Item>
std::optional<std::size_t> nearest_source(const std::vector<Item>& sources, const Item& item) {
  std::optional<std::size_t> nearest;
  for (std::size_t at = 0; at < sources.size(); ++at) {
    if (can_become(sources[at], item) &&
        (!nearest || likeness(sources[at], item) > likeness(sources[*nearest], item)))
      nearest = at;
  }
  return nearest;
}

/// Empty if the positions are those of the whole list, in order.
std::string positions_text(const std::vector<std::size_t>& positions, std::size_t count) {
  bool is_unchanged = positions.size() == count;
  std::vector<std::string> words;
  for (const std::size_t position : positions) {
    is_unchanged = is_unchanged && position == words.size();
    words.push_back(std::to_string(position));
  }
  if (is_unchanged) return {};
  return words.empty() ? "none" : join(words, ",");
}

}  // namespace

Layout::Layout(const persona::Profile& good, const persona::Profile& bad,
               const std::set<std::size_t>& used_by_good, const std::set<std::size_t>& used_by_bad)
    : good_(good), bad_(bad) {
  Pair platforms;
  Pair devices;
  int best = -1;
  for (const Owner& of_bad : used_places(bad, used_by_bad)) {
    for (const Owner& of_good : used_places(good, used_by_good)) {
      const int score = likeness(device_at(good, of_good), device_at(bad, of_bad));
      if (score <= best) continue;
      best = score;
      // If the passing machine has that very device, the question is why it was not chosen there.
      const bool is_pair = !has_model(good, device_at(bad, of_bad));
      platforms = is_pair ? Pair{of_good.platform, of_bad.platform} : Pair();
      devices = is_pair ? Pair{of_good.device, of_bad.device} : Pair();
    }
  }
  platforms_ = make_level(good.platforms, bad.platforms,
                          pair_up(good.platforms, bad.platforms, platforms), "platforms");
  for (const Slot& slot : platforms_.slots)
    add_devices(slot, slot.pair.second == platforms.second ? devices : Pair());
  note_used(used_by_good, used_by_bad);
}

template <class Item>
Layout::Level Layout::make_level(const std::vector<Item>& good, const std::vector<Item>& bad,
                                 const std::vector<Pair>& pairs, const std::string& name) {
  Level level;
  level.lists = {.kind = Difference::Kind::layout,
                 .name = name,
                 .good = {layout_titles(good)},
                 .bad = {layout_titles(bad)}};
  const auto add_step = [&] {
    steps_.push_back(level.lists);
    return steps_.size() - 1;
  };
  for (const Pair& pair : pairs) {
    if (pair.first && pair.second && can_become(good[*pair.first], bad[*pair.second])) {
      level.slots.push_back({pair, *pair.first});
      continue;
    }
    if (pair.first) {
      level.slots.push_back(
          {{.first = pair.first}, *pair.first, add_step(), layout_title(good[*pair.first])});
    }
    if (!pair.second) continue;
    if (const auto source = nearest_source(good, bad[*pair.second])) {
      level.slots.push_back(
          {{.second = pair.second}, *source, add_step(), layout_title(bad[*pair.second])});
    }
  }
  if (is_reordered(pairs)) level.reordering = add_step();
  return level;
}

void Layout::add_devices(const Slot& platform, Pair used) {
  const std::vector<persona::Device>& good = good_.platforms[platform.source].devices;
  const std::vector<persona::Device>& bad =
      platform.pair.second ? bad_.platforms[*platform.pair.second].devices : good;
  std::vector<Pair> pairs = pair_up(good, bad, used);
  // A new platform comes with the devices that are paired, and with no step for the others.
  if (!platform.pair.first) std::erase_if(pairs, [](const Pair& pair) { return !pair.second; });
  devices_.push_back(make_level(good, bad, pairs, "devices"));
}

void Layout::note_used(const std::set<std::size_t>& by_good, const std::set<std::size_t>& by_bad) {
  const auto is_among = [](const std::vector<Owner>& places, const std::set<std::size_t>& numbers,
                           std::optional<std::size_t> platform, std::optional<std::size_t> device) {
    return platform && device &&
           numbers.contains(std::ranges::find(places, Owner{*platform, device}) - places.begin());
  };
  // A run that came to no device may have missed any of them.
  if (by_bad.empty()) return;
  const std::vector<Owner> good_places = device_places(good_);
  const std::vector<Owner> bad_places = device_places(bad_);
  for (std::size_t at = 0; at < devices_.size(); ++at) {
    const Pair& platform = platforms_.slots[at].pair;
    for (std::size_t index = 0; index < devices_[at].slots.size(); ++index) {
      const Pair& device = devices_[at].slots[index].pair;
      if (is_among(good_places, by_good, platform.first, device.first) ||
          is_among(bad_places, by_bad, platform.second, device.second))
        used_.insert({{at, index}, {at, std::nullopt}});
    }
  }
}

std::vector<std::size_t> Layout::Level::arranged(const Choice& steps) const {
  std::vector<std::size_t> present;
  for (std::size_t at = 0; at < slots.size(); ++at) {
    if (slots[at].pair.first.has_value() != is_step_taken(steps, slots[at].step))
      present.push_back(at);
  }
  if (is_step_taken(steps, reordering)) {
    std::ranges::stable_sort(
        present, {}, [&](std::size_t at) { return slots[at].pair.second.value_or(SIZE_MAX); });
  }
  return present;
}

std::string Layout::Level::changes(const Choice& steps) const {
  std::vector<std::string> added;
  std::vector<std::string> removed;
  for (const Slot& slot : slots) {
    if (is_step_taken(steps, slot.step)) (slot.pair.first ? removed : added).push_back(slot.title);
  }
  std::vector<std::string> parts;
  if (!added.empty()) parts.push_back("it adds " + titles_text(added));
  if (!removed.empty()) parts.push_back("it lacks " + titles_text(removed));
  if (is_step_taken(steps, reordering)) parts.emplace_back("its order differs");
  return join(parts, "; ");
}

Differences Layout::changed_lists(const Choice& steps) const {
  Differences lists;
  const auto add = [&](const Level& level, const std::string& number) {
    const std::string changes = level.changes(steps);
    if (changes.empty()) return;
    Difference& list = lists.emplace_back(level.lists);
    list.name.insert(0, number);
    list.bad.text += format(" [what matters: {}]", changes);
  };
  add(platforms_, "");
  const std::vector<std::size_t> platforms = platforms_.arranged(steps);
  for (std::size_t at = 0; at < platforms.size(); ++at)
    add(devices_[platforms[at]], platforms.size() > 1 ? format("{}:", at) : "");
  return lists;
}

std::optional<std::size_t> Layout::Arrangement::number_of(const Owner& owner) const {
  const std::vector<Owner>& owners = owner.device ? devices : platforms;
  const auto found = std::ranges::find(owners, owner);
  if (found == owners.end()) return std::nullopt;
  return found - owners.begin();
}

Layout::Arrangement Layout::arrange(const Choice& steps) const {
  Arrangement result;
  std::vector<std::size_t> sources;
  const std::vector<std::size_t> platforms = platforms_.arranged(steps);
  for (const std::size_t at : platforms) {
    std::vector<std::size_t> device_sources;
    for (const std::size_t index : devices_[at].arranged(steps)) {
      device_sources.push_back(devices_[at].slots[index].source);
      result.devices.push_back({at, index});
    }
    const std::string text = positions_text(device_sources, good_platform({at}).devices.size());
    const std::string number = platforms.size() > 1 ? format("{}:", sources.size()) : "";
    if (!text.empty()) result.assignments.push_back(format("{}devices={}", number, text));
    sources.push_back(platforms_.slots[at].source);
    result.platforms.push_back({at});
  }
  if (const std::string text = positions_text(sources, good_.platforms.size()); !text.empty())
    result.assignments.insert(result.assignments.begin(), "platforms=" + text);
  return result;
}

const persona::Platform& Layout::good_platform(const Owner& owner) const {
  return good_.platforms[platforms_.slots[owner.platform].source];
}

const persona::Device& Layout::good_device(const Owner& owner) const {
  return good_platform(owner)
      .devices[devices_[owner.platform].slots[owner.device.value_or(0)].source];
}

const persona::Platform& Layout::bad_platform(const Owner& owner) const {
  const std::optional<std::size_t> at = platforms_.slots[owner.platform].pair.second;
  return at ? bad_.platforms[*at] : good_platform(owner);
}

const persona::Device& Layout::bad_device(const Owner& owner) const {
  const auto index = devices_[owner.platform].slots[owner.device.value_or(0)].pair.second;
  return index ? bad_platform(owner).devices[*index] : good_device(owner);
}

}  // namespace clpersona::tools
