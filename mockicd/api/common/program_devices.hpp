#pragma once

#include <span>

#include "mockicd/core/base/rejection.hpp"
#include "mockicd/core/context.hpp"

namespace clpersona::mockicd {

/// The devices that a new program is for. Rejects an empty list, and a device that is not in the
/// context.
inline std::vector<Ref<Device>> named_devices(const Context& context, cl_uint count,
                                              const cl_device_id* handles) {
  if (count == 0 || handles == nullptr)
    reject("no-devices", CL_INVALID_VALUE, "device_list is NULL or num_devices is 0");
  std::vector<Ref<Device>> devices;
  for (cl_device_id handle : std::span(handles, count))
    devices.emplace_back(&context.member(handle, "an element of device_list"));
  return devices;
}

}  // namespace clpersona::mockicd
