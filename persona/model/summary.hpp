#pragma once

// Short descriptions of a device, for tables and filters.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// "AMD" for "Advanced Micro Devices, Inc.", and so on. Other vendors' names are unchanged.
std::string vendor_name(const Device& device);

/// The device's name, after the board name if the driver reports one: "Radeon VII (gfx906)".
std::string device_title(const Device& device);

/// "1.2" for 120.
std::string version_title(int version);

}  // namespace clpersona::persona
