#pragma once

#include "recorder/sweep/watchdog.hpp"
#include "support/opencl/icd.hpp"

namespace clpersona::recorder {

/// Everything that one of the platforms and its devices answer. What a profile has no other place
/// for goes into `notes`.
persona::Platform sweep_platform(Steps& steps, const std::vector<DriverPlatform>& platforms,
                                 std::size_t position, std::vector<std::string>& notes);

/// The handles of a recorded platform's devices, by position, in another process. Null where the
/// driver no longer lists one.
std::vector<cl_device_id> find_devices(const DriverPlatform& driver,
                                       const persona::Platform& platform);

}  // namespace clpersona::recorder
