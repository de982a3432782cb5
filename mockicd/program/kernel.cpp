#include "mockicd/program/kernel.hpp"

#include "mockicd/core/memory/region.hpp"
#include "mockicd/program/kernel_answers.hpp"

namespace clpersona::mockicd {

Kernel::Kernel(Program& owner, std::string_view name)
    : ContextObject(*owner.context), program(&owner) {
  for (const Program::OnDevice& entry : program->devices) {
    const BuiltKernel* built = entry.build->find(name);
    if (built == nullptr) continue;
    devices.push_back(kernel_on_device(*entry.device, entry.build, *built));
  }
  arguments.resize(signature().parameters.size());
  ++program->kernel_count;
}

Kernel::Kernel(const Kernel& source)
    : ContextObject(*source.context),
      program(source.program),
      devices(source.devices),
      arguments(source.arguments),
      indirect_pointers(source.indirect_pointers),
      indirect_access(source.indirect_access) {
  ++program->kernel_count;
}

const KernelOnDevice* Kernel::find(const Device& device) const {
  for (const KernelOnDevice& entry : devices) {
    if (&entry.device == &device) return &entry;
  }
  return device.parent ? find(*device.parent) : nullptr;
}

const KernelOnDevice& Kernel::at(cl_device_id handle) const {
  if (handle == nullptr) {
    if (devices.size() == 1) return first();
    reject("null-device", CL_INVALID_DEVICE,
           "device is NULL, but kernel is associated with {} devices", devices.size());
  }
  const KernelOnDevice* entry = find(mockicd::from_handle<Device>(handle));
  if (entry == nullptr)
    reject("kernel-not-built", CL_INVALID_DEVICE, "kernel is not built for device");
  return *entry;
}

std::uint64_t Kernel::local_argument_bytes() const {
  std::uint64_t bytes = 0;
  for (const KernelArgument& argument : arguments)
    bytes = saturating_add(bytes, argument.local_bytes);
  return bytes;
}

}  // namespace clpersona::mockicd
