#pragma once

// Adds what the layer captured to a profile, as far as the limits of the file formats allow.

#include <string>
#include <vector>

#include "persona/exchange/results.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::recorder {

/// The results of identical devices: those that they had, and the new ones.
struct DeviceResults {
  std::vector<persona::Device*> devices;
  persona::Results results;
  bool has_new_launches = false;
  bool replaces_earlier_launch = false;
};

struct CapturedData {
  std::size_t programs = 0;
  std::size_t kernels = 0;
  std::size_t refusals = 0;
  std::size_t launches = 0;
  std::vector<std::string> notes;      ///< about what no recording can hold
  std::vector<std::string> losses;     ///< about what this recording should hold, and does not
  std::vector<DeviceResults> results;  ///< to be written
};

std::string identity_of(const persona::Device& device);

/// The devices that have this identity.
std::vector<persona::Device*> devices_like(std::string_view identity, persona::Profile& profile);

/// Throws Error if the application used a device that is not in the profile.
CapturedData add_capture(const std::string& folder, persona::Profile& profile);

/// Whether the folder holds at least one captured program.
bool is_capture(const std::string& folder);

/// Whether no process reported that it may have lost data.
bool is_intact_capture(const std::string& folder);

}  // namespace clpersona::recorder
