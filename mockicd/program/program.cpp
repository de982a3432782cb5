#include "mockicd/program/program.hpp"

#include <algorithm>

namespace clpersona::mockicd {

Program::Program(Context& owner, Origin initial_origin,
                 const std::vector<Ref<Device>>& program_devices)
    : ContextObject(owner), origin(initial_origin) {
  for (const Ref<Device>& each : program_devices) devices.push_back({each});
}

Program::OnDevice* Program::find(const Device& device) {
  for (OnDevice& entry : devices) {
    if (entry.device.get() == &device) return &entry;
  }
  return device.parent ? find(*device.parent) : nullptr;
}

Program::OnDevice& Program::at(cl_device_id handle, const char* name) {
  OnDevice* entry = find(mockicd::from_handle<Device>(handle, name));
  if (entry == nullptr)
    reject("other-device", CL_INVALID_DEVICE, "{} is not associated with program", name);
  return *entry;
}

const Build* Program::executable() const {
  const auto found = std::ranges::find_if(
      devices, [](const OnDevice& entry) { return is_executable(*entry.build); });
  return found != devices.end() ? found->build.get() : nullptr;
}

}  // namespace clpersona::mockicd
