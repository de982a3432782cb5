#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/platform.hpp"
#include "mockicd/core/guesses.hpp"
#include "mockicd/core/queue.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

/// Conduct belongs to devices, so a platform with none follows the specification.
void apply_platform_rule(Rule rule, const Platform& platform, std::string_view message) {
  if (platform.devices.empty())
    reject(persona::rule_info(rule).name, persona::rule_info(rule).specified, "{}", message);
  apply_rule(rule, *platform.devices.front(), "{}", message);
}

void read_timer(const Device& device, std::initializer_list<cl_ulong*> timestamps) {
  if (device.platform.profile.info.number(CL_PLATFORM_HOST_TIMER_RESOLUTION) == 0) {
    apply_rule(Rule::timer_unsupported, device, "CL_PLATFORM_HOST_TIMER_RESOLUTION is 0");
  } else if (std::ranges::count(timestamps, nullptr) != 0) {
    apply_rule(Rule::timer_null_output, device, "device_timestamp or host_timestamp is NULL");
  }
  const cl_ulong now = next_tick(device);
  for (cl_ulong* timestamp : timestamps) {
    if (timestamp != nullptr) *timestamp = now;
  }
}

/// A fast path, because programs query devices in their inner loops. It needs no lock, since a root
/// device never changes, and no finding is due if the buffer has exactly the answer's size.
bool answer_without_lock(cl_device_id handle, cl_uint id, const InfoOutput& output) {
  const auto* device = static_cast<const Device*>(Object::find_permanent(handle));
  if (device == nullptr || Runtime::get().may_be_observed.load(std::memory_order_relaxed))
    return false;
  const persona::Answer& answer = device->answers[id];
  if (!answer.ok() || output.value == nullptr || output.size == 0 ||
      output.size != answer.bytes.size())
    return false;
  if (output.size == sizeof(cl_uint)) {
    std::memcpy(output.value, answer.bytes.data(), sizeof(cl_uint));  // a constant size is inlined
  } else {
    std::memcpy(output.value, answer.bytes.data(), output.size);
  }
  if (output.size_ret != nullptr) *output.size_ret = output.size;
  return true;
}

namespace locked {

/// Not inlined, so that the fast path needs no stack frame.
[[gnu::noinline]] cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                         size_t param_value_size, void* param_value,
                                         size_t* param_value_size_ret) {
  return CL_CALL(device, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    const auto& asked = from_handle<Device>(device);
    const persona::Answer& answer = asked.answers[param_name];
    if (!answer.ok()) suspect_unanswered_query(asked, param_name);
    return InfoOutput{param_value_size, param_value, param_value_size_ret}.replay(
        answer, asked.profile.info.buffers, asked.strict, persona::Scope::device, param_name);
  });
}

}  // namespace locked
}  // namespace

CL_ENTRY cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type,
                                           cl_uint num_entries, cl_device_id* devices,
                                           cl_uint* num_devices) {
  return CL_CALL(platform, device_type, num_entries, devices, num_devices)([&] {
    const Platform& asked = platform_or_first(platform);
    if (devices != nullptr && num_entries == 0) {
      apply_platform_rule(Rule::device_ids_zero_entries, asked,
                          "devices is not NULL, but num_entries is 0");
    } else if (devices == nullptr && num_devices == nullptr) {
      apply_platform_rule(Rule::device_ids_no_outputs, asked,
                          "devices and num_devices are both NULL");
    }
    const persona::DeviceList list = persona::devices_of_type(asked.profile, device_type);
    if (list.driver_failure != persona::DriverFailure::none)
      report_driver_failure(list.driver_failure, "the devices of this type");
    if (list.error != CL_SUCCESS) {
      if (num_devices != nullptr && list.count_on_error) *num_devices = *list.count_on_error;
      return list.error;
    }
    if (num_devices != nullptr) *num_devices = static_cast<cl_uint>(list.positions.size());
    const std::size_t count = std::min<std::size_t>(num_entries, list.positions.size());
    for (std::size_t at = 0; devices != nullptr && at < count; ++at) {
      devices[at] = asked.devices.at(list.positions[at])->handle();
    }
    return CL_SUCCESS;
  });
}

CL_ENTRY cl_int CL_API_CALL clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                            size_t param_value_size, void* param_value,
                                            size_t* param_value_size_ret) {
  if (answer_without_lock(device, param_name,
                          {param_value_size, param_value, param_value_size_ret}))
    return CL_SUCCESS;
  return locked::clGetDeviceInfo(device, param_name, param_value_size, param_value,
                                 param_value_size_ret);
}

CL_ENTRY cl_int CL_API_CALL clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* device_timestamp,
                                                    cl_ulong* host_timestamp) {
  return CL_CALL(device, device_timestamp, host_timestamp)([&] {
    read_timer(from_handle<Device>(device), {device_timestamp, host_timestamp});
  });
}

CL_ENTRY cl_int CL_API_CALL clGetHostTimer(cl_device_id device, cl_ulong* host_timestamp) {
  return CL_CALL(
      device, host_timestamp)([&] { read_timer(from_handle<Device>(device), {host_timestamp}); });
}

}  // namespace clpersona::mockicd
