#pragma once

// A device in a few words, for tables and filters.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// "AMD" for "Advanced Micro Devices, Inc.", and so on. Other vendors stay as they name themselves.
std::string vendor_name(const Device& device);

/// The device's name, behind the board's where the driver tells that: "Radeon VII (gfx906)".
std::string device_title(const Device& device);

/// "1.2" for 120.
std::string version_title(int version);

}  // namespace clpersona::persona
