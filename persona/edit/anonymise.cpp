#include "persona/edit/anonymise.hpp"

#include <algorithm>

#include "persona/spec/queries.hpp"
#include "support/format.hpp"
#include "support/hash.hpp"

namespace clpersona::persona {
namespace {

constexpr cl_uint pci_bus_nv = 0x4008;
constexpr cl_uint pci_slot_nv = 0x4009;
constexpr cl_uint pci_domain_nv = 0x400A;
constexpr cl_uint pci_topology_amd = 0x4037;
constexpr cl_uint pci_bus_info_khr = 0x410F;
constexpr cl_uint server_address_pocl = 0x4503;
constexpr std::array pci_queries{pci_bus_nv, pci_slot_nv, pci_domain_nv, pci_topology_amd,
                                 pci_bus_info_khr};

// Profiles contain this mark, so its text cannot change.
constexpr const char* placeholder_mark = "stand-in";

/// Domain, bus, device and function.
using PciAddress = std::array<std::uint64_t, 4>;

/// Uses the most complete answer that is not all zero.
PciAddress pci_address_of(const Answers& info) {
  std::vector<std::uint64_t> khr = info.numbers(pci_bus_info_khr, sizeof(cl_uint));
  std::vector<std::uint64_t> amd = info.numbers(pci_topology_amd, 1);
  khr.resize(4);
  amd.resize(24);
  const std::uint64_t slot = info.number(pci_slot_nv);
  for (const PciAddress& address :
       {PciAddress{khr[0], khr[1], khr[2], khr[3]}, PciAddress{0, amd[21], amd[22], amd[23]},
        PciAddress{info.number(pci_domain_nv), info.number(pci_bus_nv), slot >> 3, slot & 7}}) {
    if (address != PciAddress{}) return address;
  }
  return {};
}

/// The answer to one of pci_queries for device 0, function 0 on the given bus.
std::string pci_answer_bytes(cl_uint id, const std::string& real, std::size_t domain,
                             std::size_t bus) {
  std::string bytes;
  if (id == pci_bus_nv) bytes = number_bytes(bus, 4);
  if (id == pci_domain_nv) bytes = number_bytes(domain, 4);
  if (id == pci_bus_info_khr) bytes = number_bytes(domain, 4) + number_bytes(bus, 4);
  if (id == pci_topology_amd) {
    bytes = real.substr(0, 4);  // the kind of topology
    bytes.resize(21);
    bytes += static_cast<char>(bus);
  }
  bytes.resize(real.size());
  return bytes;
}

bool is_all_zeros(const std::string& bytes) {
  return bytes.find_first_not_of('\0') == std::string::npos;
}

class PlaceholderAssigner {
 public:
  void replace(Profile& profile) {
    values_.clear();
    buses_.clear();
    for (Platform& platform : profile.platforms) {
      for (Device& device : platform.devices) {
        replace_pci_address(device.info);
        replace_other_identifiers(device.info);
      }
    }
  }

 private:
  void replace_pci_address(Answers& info) {
    constexpr std::size_t buses_in_domain = 255;
    const PciAddress real = pci_address_of(info);
    if (real == PciAddress{}) return;
    const auto [entry, is_new] = buses_.try_emplace(real, bus_count_);
    if (is_new) ++bus_count_;
    for (auto& [id, answer] : info.listed) {
      if (!answer.ok() || std::ranges::count(pci_queries, id) == 0) continue;
      answer.bytes = pci_answer_bytes(id, answer.bytes, entry->second / buses_in_domain,
                                      entry->second % buses_in_domain + 1);
      answer.inferred = placeholder_mark;
    }
  }

  void replace_other_identifiers(Answers& info) {
    const std::string name(info.text(CL_DEVICE_NAME));
    for (auto& [id, answer] : info.listed) {
      const Query* query = find_query(Scope::device, id);
      if (query == nullptr || query->variability != Variability::identifier || !answer.ok() ||
          std::ranges::count(pci_queries, id) != 0 || is_all_zeros(answer.bytes)) {
        continue;
      }
      const auto [entry, is_new] = values_.try_emplace(answer.bytes);
      if (is_new) {
        entry->second = hash_bytes(format("{} {}", value_counts_[name]++, name));
        entry->second.resize(answer.bytes.size());
        if (id == server_address_pocl) {
          entry->second = text_bytes(format("server-{}.invalid", ++server_count_));
        }
      }
      answer.bytes = entry->second;
      answer.inferred = placeholder_mark;
    }
  }

  // From real values to placeholders, within one profile.
  std::map<std::string, std::string> values_;
  std::map<PciAddress, std::size_t> buses_;
  // How many placeholders have been assigned, across all profiles.
  std::map<std::string, std::size_t> value_counts_;
  std::size_t bus_count_ = 0;
  std::size_t server_count_ = 0;
};

}  // namespace

void replace_identifiers(Profile& profile) { PlaceholderAssigner().replace(profile); }

void replace_identifiers(std::span<Profile> profiles) {
  PlaceholderAssigner assigner;
  for (Profile& profile : profiles) assigner.replace(profile);
}

}  // namespace clpersona::persona
