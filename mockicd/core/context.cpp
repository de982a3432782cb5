#include "mockicd/core/context.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"

namespace clpersona::mockicd {

DestructorCallbacks::~DestructorCallbacks() {
  if (callbacks_.empty()) return;
  Call& call = Call::current();
  // Otherwise a command was the last to use the object.
  const bool is_release = std::string_view(call.function()).starts_with("clRelease");
  const bool follows_command =
      !is_release && root_device_->has_trait(persona::Trait::command_callback_on_own_thread);
  const CallbackPlace place =
      follows_command
          ? CallbackPlace::own_thread
          : root_device_->callback_place(persona::Trait::destructor_callback_on_own_thread);
  for (auto callback = callbacks_.rbegin(); callback != callbacks_.rend(); ++callback) {
    call.schedule_callback(place, std::move(*callback));
  }
}

void DestructorCallbacks::add(Device& device, std::function<void()> callback) {
  root_device_ = &device.root();
  callbacks_.push_back(std::move(callback));
}

Device& Context::member(cl_device_id handle, const char* name) const {
  auto& found = mockicd::from_handle<Device>(handle, name);
  for (Device* ancestor = &found; ancestor != nullptr; ancestor = ancestor->parent.get()) {
    if (std::ranges::count(devices, ancestor, &Ref<Device>::get) != 0) return found;
  }
  reject("device-outside-context", CL_INVALID_DEVICE, "the device \"{}\" is not in the context",
         found.profile.info.text(CL_DEVICE_NAME));
}

std::uint64_t Context::greatest_answer(cl_uint query) const {
  std::uint64_t greatest = 0;
  for (const Ref<Device>& each : devices) greatest = std::max(greatest, each->number(query));
  return greatest;
}

std::uint64_t Context::max_allocation() const {
  std::uint64_t greatest = 0;
  for (const Ref<Device>& each : devices) greatest = std::max(greatest, each->max_allocation);
  return greatest;
}

}  // namespace clpersona::mockicd
