#include "mockicd/observe/faults.hpp"

#include <algorithm>

#include "mockicd/core/machine.hpp"
#include "mockicd/observe/journal.hpp"
#include "persona/spec/functions.hpp"
#include "support/os/wildcards.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

/// A lost device still answers queries, and its objects can be released. Creating a context on it
/// fails because CL_DEVICE_AVAILABLE is false.
bool needs_working_device(std::string_view function) {
  constexpr std::array prefixes{"clEnqueue", "clCreate", "clBuild", "clCompile", "clLink",
                                "clFinish",  "clFlush",  "clWait",  "clCommand"};
  return function.ends_with("Alloc") || function.ends_with("AllocINTEL") ||
         (!function.starts_with("clCreateContext") &&
          std::ranges::any_of(prefixes,
                              [&](const char* start) { return function.starts_with(start); }));
}

bool is_device_named(const Device& device, const std::string& pattern) {
  const auto number = parse_unsigned(pattern);
  if (!number)
    return os::matches_wildcards(pattern, trim(device.profile.info.text(CL_DEVICE_NAME)));
  return device.platform.machine.device(*number) == &device;
}

std::vector<Device*> matching_devices(const persona::FaultRule& rule, const Arguments& arguments) {
  std::vector<Device*> devices = arguments.devices();
  std::erase_if(devices, [&](const Device* device) {
    return !rule.device.empty() && !is_device_named(*device, rule.device);
  });
  return devices;
}

bool meets_conditions(const persona::FaultRule& rule, const Arguments& arguments) {
  if (!rule.device.empty() && matching_devices(rule, arguments).empty()) return false;
  if (!rule.kernel.empty()) {
    const std::string_view name = arguments.kernel_name();
    if (name.empty() || !os::matches_wildcards(rule.kernel, name)) return false;
  }
  if (rule.min_size == 0 && rule.max_size == persona::unbounded) return true;
  const auto size = arguments.size();
  return size && *size >= rule.min_size && *size <= rule.max_size;
}

}  // namespace

void Faults::add(std::vector<persona::FaultRule> rules) {
  for (persona::FaultRule& rule : rules) rules_.push_back({std::move(rule)});
}

void Faults::clear() {
  rules_.clear();
  for (const auto& [device, cause] : std::exchange(lost_, {})) {
    device->answers.replace(CL_DEVICE_AVAILABLE, device->profile.info[CL_DEVICE_AVAILABLE].bytes);
  }
}

DeferredErrorSlot Faults::apply(std::size_t function_index, const Arguments& arguments) {
  const std::string_view function = persona::all_functions()[function_index].name;
  if (!lost_.empty() && needs_working_device(function)) {
    for (Device* device : arguments.devices()) {
      if (const auto lost = lost_.find(device); lost != lost_.end()) throw Rejection(lost->second);
    }
  }
  // Every rule counts the call, whichever of them fails it.
  ActiveRule* first_due = nullptr;
  for (ActiveRule& active : rules_) {
    const persona::FaultRule& rule = active.rule;
    if (!rule.functions[function_index] || !meets_conditions(rule, arguments)) continue;
    const bool is_due = ++active.matches >= rule.nth && active.matches - rule.nth < rule.count;
    if (is_due && first_due == nullptr) first_due = &active;
  }
  if (first_due == nullptr) return nullptr;
  return std::make_unique<DeferredError>(fire(*first_due, function, arguments));
}

DeferredError Faults::fire(ActiveRule& active, std::string_view function,
                           const Arguments& arguments) {
  const persona::FaultRule& rule = active.rule;
  if (active.fired++ == 0) journal().add_fault(function, rule.text);
  for (Device* device : rule.lost ? matching_devices(rule, arguments) : std::vector<Device*>()) {
    device->answers.replace(CL_DEVICE_AVAILABLE, persona::number_bytes(CL_FALSE, sizeof(cl_bool)));
    lost_[device] = {{},
                     rule.error,
                     "the device was lost by the fault rule " + rule.text,
                     FindingKind::injected};
  }
  Rejection rejection{
      {}, rule.error, "injected by the fault rule " + rule.text, FindingKind::injected};
  if (!rule.late) throw Rejection(std::move(rejection));
  using Stage = persona::Outcome::Stage;
  const bool is_command = function.starts_with("clEnqueue");
  return {std::move(rejection), is_command ? Stage::completion : Stage::first_use};
}

}  // namespace clpersona::mockicd
