#include "mockicd/api/common/extension_names.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"
#include "persona/model/capabilities.hpp"
#include "support/os/wildcards.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

struct ExtensionName {
  Place place;
  std::uint64_t value;
  std::string_view spelling;
  std::string_view extensions;
  Treatment treatment;
};

constexpr ExtensionName extension_names[] = {
#define NAME(place, value, spelling, extensions, treatment) \
  {Place::place, value, spelling, extensions, Treatment::treatment},
#include "mockicd/api/common/extension_names.def"
#undef NAME
};

constexpr std::pair<std::string_view, Place> query_places[] = {
    {"clGetContextInfo", Place::context_query},  {"clGetCommandQueueInfo", Place::queue_query},
    {"clGetMemObjectInfo", Place::memory_query}, {"clGetImageInfo", Place::image_query},
    {"clGetProgramInfo", Place::program_query},  {"clGetKernelInfo", Place::kernel_query},
    {"clGetEventInfo", Place::event_query}};

bool lists_extensions_of(const Device& device, const ExtensionName& row) {
  std::vector<std::string> listed = persona::extensions(device.profile);
  if (row.place == Place::context_property) {
    std::ranges::copy(persona::extensions(device.platform.profile), std::back_inserter(listed));
  }
  return std::ranges::all_of(split(row.extensions), [&](const std::string& pattern) {
    return std::ranges::any_of(
        listed, [&](const std::string& each) { return os::matches_wildcards(pattern, each); });
  });
}

}  // namespace

std::optional<Treatment> extension_name(const Device& device, Place place, std::uint64_t name) {
  for (const ExtensionName& row : extension_names) {
    if (row.place != place || row.value != name || !lists_extensions_of(device, row)) continue;
    if (row.treatment != Treatment::unmodelled) return row.treatment;
    cannot_model(row.spelling, CL_INVALID_OPERATION, "clpersona has no model of {}", row.spelling);
  }
  return std::nullopt;
}

cl_bitfield without_extension_flags(const Device& device, Place place, cl_bitfield flags) {
  for (cl_bitfield rest = flags; rest != 0; rest &= rest - 1) {
    const cl_bitfield lowest = rest & ~(rest - 1);
    if (extension_name(device, place, lowest)) flags &= ~lowest;
  }
  return flags;
}

bool check_extension_property(Place place, std::uint64_t name, RuleContext rules, Rule unknown) {
  if (extension_name(rules.device, place, name)) return true;
  apply_rule(unknown, rules, "properties contains {:#x}, which the device does not support", name);
  return false;
}

void check_unmodelled_query(const Device& device, cl_uint id) {
  for (const auto& [function, place] : query_places) {
    if (function == Call::current().function()) extension_name(device, place, id);
  }
}

}  // namespace clpersona::mockicd
