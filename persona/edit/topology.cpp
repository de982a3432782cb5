#include "persona/edit/topology.hpp"

#include "persona/edit/anonymise.hpp"
#include "persona/json/profile_writer.hpp"
#include "persona/spec/queries.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

using Positions = std::vector<std::size_t>;

void check_machine_size(std::size_t platforms, std::size_t devices) {
  if (platforms > max_platforms || devices > max_devices)
    fail("a machine has at most {} platforms and {} devices", max_platforms, max_devices);
}

/// Call this when the platforms have moved.
void settle_platforms(Profile& profile) {
  std::size_t devices = 0;
  for (std::size_t at = 0; at < profile.platforms.size(); ++at) {
    for (Device& device : profile.platforms[at].devices) {
      ++devices;
      const auto answer = device.info.listed.find(CL_DEVICE_PLATFORM);
      if (answer != device.info.listed.end() && device.info.number(CL_DEVICE_PLATFORM) != 0)
        answer->second.bytes = number_bytes(at + 1, answer->second.bytes.size());
    }
  }
  check_machine_size(profile.platforms.size(), devices);
}

Positions given_positions(const Assignment& assignment, std::size_t count, std::string_view noun) {
  assignment.refuse_parts();
  assignment.refuse_list_operation();
  Positions positions;
  if (assignment.is("none")) return positions;
  for (const std::string& word : split(assignment.value, ", ")) {
    const auto position = parse_unsigned(word);
    if (!position) fail("\"{}\" is not a position; expected a list such as 1,0, or none", word);
    if (*position >= count)
      fail("there is no {} {} among {}, counted from 0", noun, word, counted(count, noun));
    positions.push_back(*position);
    check_machine_size(0, positions.size());
  }
  if (positions.empty()) fail("expected a list of positions such as 1,0, or none");
  return positions;
}

/// The written form is about as large as the one in memory.
std::size_t size_of_copy(const Platform& platform) {
  Profile alone;
  alone.platforms.push_back(platform);
  return profile_text(alone, Borrowed::copy).size();
}

std::size_t size_of_copy(const Device& device) {
  Platform alone;
  alone.devices.push_back(device);
  return size_of_copy(alone);
}

/// Only an item that is repeated is copied.
template <class Item>
void rearrange(std::vector<Item>& items, const Positions& positions, std::size_t& budget) {
  std::vector<Item> arranged;
  arranged.reserve(positions.size());
  std::vector<std::size_t> sizes(items.size());
  for (auto at = positions.begin(); at != positions.end(); ++at) {
    if (std::find(at + 1, positions.end(), *at) == positions.end()) {
      arranged.push_back(std::move(items[*at]));
      continue;
    }
    std::size_t& size = sizes[*at];
    if (size == 0) size = size_of_copy(items[*at]);
    if (size > budget) fail("the copies exceed the limit of {}", byte_size(max_copied_bytes));
    budget -= size;
    arranged.push_back(items[*at]);
  }
  items = std::move(arranged);
}

/// Programs tell equal cards apart by their UUIDs and bus addresses.
void give_own_identifiers(Profile& profile) {
  std::vector<Profile> cards;
  for (Platform& platform : profile.platforms) {
    for (Device& device : platform.devices)
      cards.emplace_back().platforms.emplace_back().devices.push_back(std::move(device));
  }
  replace_identifiers(cards);
  auto card = cards.begin();
  for (Platform& platform : profile.platforms) {
    for (Device& device : platform.devices) device = std::move((card++)->platforms[0].devices[0]);
  }
}

/// A handle of a device that is gone leaves its list, or becomes NULL.
void move_device_handles(Answers& info, const Positions& positions) {
  for (auto& [id, answer] : info.listed) {
    const ValueType type = query_type(Scope::device, id);
    if (type.form != Form::device || !answer.ok()) continue;
    std::string bytes;
    for (const std::uint64_t handle : info.numbers(id, type.width)) {
      const auto moved = std::ranges::find(positions, handle - 1);
      if (moved != positions.end()) {
        bytes += number_bytes(moved - positions.begin() + 1, type.width);
      } else if (handle == 0 || !type.is_list) {
        bytes += number_bytes(0, type.width);
      }
    }
    answer.bytes = bytes;
  }
}

}  // namespace

void arrange_platforms(const Assignment& assignment, Profile& profile, std::size_t& budget) {
  if (assignment.position) fail("the list of platforms belongs to the machine, and has no number");
  const Positions positions = given_positions(assignment, profile.platforms.size(), "platform");
  check_machine_size(positions.size(), 0);
  const std::size_t budget_before = budget;
  rearrange(profile.platforms, positions, budget);
  settle_platforms(profile);
  if (budget != budget_before) give_own_identifiers(profile);
}

void arrange_devices(const Assignment& assignment, Profile& profile, std::size_t& budget) {
  const std::size_t budget_before = budget;
  for_each_platform(assignment, profile, [&](Platform& platform, std::size_t) {
    const Positions positions = given_positions(assignment, platform.devices.size(), "device");
    rearrange(platform.devices, positions, budget);
    for (Device& device : platform.devices) move_device_handles(device.info, positions);
    // The types that had no device still have none. The other lists are derived anew.
    std::erase_if(platform.device_lists,
                  [](const auto& entry) { return entry.second.error == CL_SUCCESS; });
  });
  settle_platforms(profile);
  if (budget != budget_before) give_own_identifiers(profile);
}

Profile combine_profiles(std::vector<Profile> profiles) {
  if (profiles.size() == 1) return std::move(profiles[0]);
  replace_identifiers(profiles);
  Profile machine;
  std::vector<std::string> names;
  for (Profile& part : profiles) {
    names.push_back(part.name);
    std::ranges::move(part.platforms, std::back_inserter(machine.platforms));
  }
  settle_platforms(machine);
  machine.name = join(names, "+");
  machine.origin.notes.push_back("the platforms of " + join(names, ", "));
  return machine;
}

}  // namespace clpersona::persona
