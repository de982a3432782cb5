#pragma once

#include "persona/model/profile.hpp"
#include "recorder/sweep/watchdog.hpp"
#include "support/opencl/icd.hpp"

namespace clpersona::recorder {

/// Records all answers of one platform and its devices. Problems for which the profile has no
/// field are added to `notes`.
persona::Platform sweep_platform(Watchdog& watchdog, const std::vector<DriverPlatform>& platforms,
                                 std::size_t position, std::vector<std::string>& notes);

/// Finds the devices of a platform that another process recorded, in the profile's order. A handle
/// is null if the driver no longer lists that device.
std::vector<cl_device_id> find_devices(const DriverPlatform& driver,
                                       const persona::Platform& platform);

}  // namespace clpersona::recorder
