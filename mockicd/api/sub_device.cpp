#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/core/memory/region.hpp"

namespace clpersona::mockicd {
namespace {

using Property = cl_device_partition_property;

struct Partition {
  std::vector<Property> properties;  ///< as CL_DEVICE_PARTITION_TYPE returns them
  std::vector<std::uint64_t> units;  ///< compute units of each sub-device
};

Partition partition_equally(const Device& parent, Property size) {
  const std::uint64_t total = parent.number(CL_DEVICE_MAX_COMPUTE_UNITS);
  const auto units = static_cast<std::uint64_t>(size);
  if (units == 0)
    apply_rule(Rule::partition_equally_zero, parent,
               "CL_DEVICE_PARTITION_EQUALLY asks for 0 compute units");
  if (units > total) {
    apply_rule(Rule::partition_equally_over_units,
               RuleContext(parent).resting_on(
                   limit_guesses(parent, {{CL_DEVICE_MAX_COMPUTE_UNITS, units}})),
               "CL_DEVICE_PARTITION_EQUALLY ({}) exceeds CL_DEVICE_MAX_COMPUTE_UNITS ({})", units,
               total);
  }
  return {{CL_DEVICE_PARTITION_EQUALLY, size, 0},
          std::vector<std::uint64_t>(units == 0 ? 0 : total / units, units)};
}

Partition partition_by_counts(const Device& parent, const Property* counts) {
  Partition partition{{CL_DEVICE_PARTITION_BY_COUNTS}};
  std::size_t sum = 0;
  for (; *counts != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; ++counts) {
    partition.properties.push_back(*counts);
    partition.units.push_back(static_cast<std::uint64_t>(*counts));
    sum = saturating_add(sum, partition.units.back());
  }
  partition.properties.resize(partition.properties.size() + 2);
  const std::uint64_t total = parent.number(CL_DEVICE_MAX_COMPUTE_UNITS);
  const std::uint64_t max_parts = parent.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  if (sum > total) {
    apply_rule(Rule::partition_counts_over_units, parent,
               "the sum of the counts ({}) exceeds CL_DEVICE_MAX_COMPUTE_UNITS ({})", sum, total);
  } else if (partition.units.empty() || partition.units.size() > max_parts) {
    reject(
        "sub-device-count", CL_INVALID_DEVICE_PARTITION_COUNT,
        "the number of sub-devices ({}) is 0 or exceeds CL_DEVICE_PARTITION_MAX_SUB_DEVICES ({})",
        partition.units.size(), max_parts);
  }
  return partition;
}

Partition plan_partition(const Device& parent, const Property* properties) {
  if (properties == nullptr) reject("null-properties", CL_INVALID_VALUE, "properties is NULL");
  const Property scheme = properties[0];
  const auto listed = parent.profile.info.numbers(CL_DEVICE_PARTITION_PROPERTIES);
  if (scheme == 0 || std::ranges::count(listed, scheme) == 0) {
    const bool is_known =
        scheme >= CL_DEVICE_PARTITION_EQUALLY && scheme <= CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    const std::string name = persona::symbol_name(persona::Symbols::partition, scheme);
    const Guesses guesses =
        is_known ? answer_guess(parent, CL_DEVICE_PARTITION_PROPERTIES, "+=" + name) : Guesses();
    apply_rule(is_known ? Rule::partition_unsupported : Rule::partition_unknown_scheme,
               RuleContext(parent).resting_on(guesses),
               "CL_DEVICE_PARTITION_PROPERTIES does not list {}", name);
    return {};
  }
  if (scheme == CL_DEVICE_PARTITION_EQUALLY) return partition_equally(parent, properties[1]);
  if (scheme == CL_DEVICE_PARTITION_BY_COUNTS) return partition_by_counts(parent, properties + 1);
  if (scheme == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN &&
      (parent.number(CL_DEVICE_PARTITION_AFFINITY_DOMAIN) & properties[1]) == 0) {
    reject("affinity-domain", CL_INVALID_VALUE, "CL_DEVICE_PARTITION_AFFINITY_DOMAIN lacks {:#x}",
           properties[1]);
  }
  cannot_model("affinity-domains", CL_DEVICE_PARTITION_FAILED,
               "{} needs the machine's topology, which no query reveals",
               persona::symbol_name(persona::Symbols::partition, scheme));
}

void set_reference_count_answer(Device& sub_device, cl_uint count) {
  sub_device.answers.replace(CL_DEVICE_REFERENCE_COUNT, bytes_of(count));
}

cl_device_id make_sub_device(Device& parent, const Partition& partition, cl_uint units) {
  const Ref<Device> sub_device = create<Device>(parent.platform, parent.profile, &parent);
  sub_device->answers.replace(CL_DEVICE_MAX_COMPUTE_UNITS, bytes_of(units));
  sub_device->answers.replace(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, bytes_of(units));
  sub_device->answers.replace(CL_DEVICE_PARTITION_TYPE, bytes_of(partition.properties));
  set_reference_count_answer(*sub_device, 1);
  return sub_device->retained_handle();
}

}  // namespace

CL_ENTRY cl_int CL_API_CALL clCreateSubDevices(cl_device_id in_device, const Property* properties,
                                               cl_uint num_devices, cl_device_id* out_devices,
                                               cl_uint* num_devices_ret) {
  return CL_CALL(in_device, properties, num_devices, out_devices, num_devices_ret)([&] {
    auto& parent = from_handle<Device>(in_device);
    require_version(parent, 120);
    const Partition partition = plan_partition(parent, properties);
    const std::size_t count = partition.units.size();
    if (out_devices != nullptr && num_devices < count) {
      apply_rule(Rule::partition_output_too_small, parent,
                 "num_devices ({}) is less than the number of sub-devices ({})", num_devices,
                 count);
    }
    for (std::size_t at = 0; out_devices != nullptr && at < count && at < num_devices; ++at) {
      out_devices[at] =
          make_sub_device(parent, partition, static_cast<cl_uint>(partition.units[at]));
    }
    if (num_devices_ret != nullptr) *num_devices_ret = static_cast<cl_uint>(count);
  });
}

CL_ENTRY cl_int CL_API_CALL clRetainDevice(cl_device_id device) {
  return CL_CALL(device)([&] {
    auto& held = from_handle<Device>(device);
    if (!held.parent) return;
    held.retain();
    set_reference_count_answer(held, held.references());
  });
}

CL_ENTRY cl_int CL_API_CALL clReleaseDevice(cl_device_id device) {
  return CL_CALL(device)([&] {
    const Ref<Device> held = &from_handle<Device>(device);
    if (!held->parent) return;
    held->release();
    set_reference_count_answer(*held, held->references());
  });
}

}  // namespace clpersona::mockicd
