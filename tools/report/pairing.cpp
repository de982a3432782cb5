#include "tools/report/pairing.hpp"

#include <algorithm>
#include <set>

#include "persona/model/summary.hpp"

namespace clpersona::tools {
namespace {

constexpr cl_uint device_uuid_query = 0x106A;

bool share_answer(const persona::Answers& one, const persona::Answers& other, cl_uint id) {
  return one.has(id) && other.has(id) && one[id].bytes == other[id].bytes;
}

template <class Item>
std::vector<Pair> pairs_by_likeness(const std::vector<Item>& first, const std::vector<Item>& second,
                                    Pair given) {
  // Sorted, these are the best matches first, and of equal ones those at the same position.
  std::vector<std::tuple<int, bool, std::size_t, std::size_t>> matches;
  for (std::size_t one = 0; one < first.size(); ++one) {
    for (std::size_t other = 0; other < second.size(); ++other) {
      matches.emplace_back(-likeness(first[one], second[other]),
                           one != other || first.size() != second.size(), one, other);
    }
  }
  std::ranges::sort(matches);
  if (given.is_complete()) matches.emplace(matches.begin(), -1, false, *given.first, *given.second);

  std::vector<Pair> pairs(first.size());
  for (std::size_t at = 0; at < pairs.size(); ++at) pairs[at].first = at;
  std::set<std::size_t> taken;
  for (const auto& [score, is_moved, one, other] : matches) {
    if (score == 0 && !taken.empty()) break;
    if (!pairs[one].second && taken.insert(other).second) pairs[one].second = other;
  }
  for (std::size_t other = 0; other < second.size(); ++other) {
    if (taken.contains(other)) continue;
    const auto place = other == 0
                           ? pairs.begin()
                           : std::ranges::find(pairs, std::optional(other - 1), &Pair::second) + 1;
    pairs.insert(place, {.second = other});
  }
  return pairs;
}

}  // namespace

int likeness(const persona::Device& one, const persona::Device& other) {
  const auto share = [&](cl_uint id) { return share_answer(one.info, other.info, id) ? 1 : 0; };
  const bool is_same_type = (one.info.number(CL_DEVICE_TYPE) & other.info.number(CL_DEVICE_TYPE) &
                             ~cl_device_type{CL_DEVICE_TYPE_DEFAULT}) != 0;
  const int kinship = 32 * share(CL_DEVICE_NAME) + (is_same_type ? 16 : 0) +
                      (vendor_name(one) == vendor_name(other) ? 8 : 0);
  if (kinship == 0) return 0;
  return kinship + 4 * share(CL_DRIVER_VERSION) + 2 * share(CL_DEVICE_GLOBAL_MEM_SIZE) +
         share(device_uuid_query);
}

int likeness(const persona::Platform& one, const persona::Platform& other) {
  const auto share = [&](cl_uint id) { return share_answer(one.info, other.info, id) ? 1 : 0; };
  int of_devices = 0;
  for (const persona::Device& own : one.devices) {
    for (const persona::Device& device : other.devices)
      of_devices = std::max(of_devices, likeness(own, device));
  }
  const int kinship = 64 * share(CL_PLATFORM_NAME) + 8 * share(CL_PLATFORM_VENDOR) + of_devices;
  return kinship == 0 ? 0 : kinship + 4 * share(CL_PLATFORM_VERSION);
}

bool is_same_model(const persona::Device& one, const persona::Device& other) {
  return share_answer(one.info, other.info, CL_DEVICE_NAME) &&
         share_answer(one.info, other.info, CL_DRIVER_VERSION);
}

std::vector<Pair> pair_up(const std::vector<persona::Device>& first,
                          const std::vector<persona::Device>& second, Pair given) {
  return pairs_by_likeness(first, second, given);
}

std::vector<Pair> pair_up(const std::vector<persona::Platform>& first,
                          const std::vector<persona::Platform>& second, Pair given) {
  return pairs_by_likeness(first, second, given);
}

bool is_reordered(const std::vector<Pair>& pairs) {
  std::vector<std::optional<std::size_t>> order;
  for (const Pair& pair : pairs) {
    if (pair.is_complete()) order.push_back(pair.second);
  }
  return !std::ranges::is_sorted(order);
}

}  // namespace clpersona::tools
