#pragma once

// What the specification requires of a device of a given version, profile and set of features.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

bool is_embedded(const Device& device);

/// The minimum value, or the flags that must be set. For a list, it applies to each element.
/// Returns nullopt if the specification sets no minimum for this device.
std::optional<std::uint64_t> specified_minimum(const Device& device, cl_uint id);

/// Whether an answer's number reaches specified_minimum(), or an alternative that the specification
/// allows.
bool meets_minimum(const Device& device, cl_uint id, std::uint64_t number);

/// The queries whose answers determine this query's minimum.
std::vector<cl_uint> minimum_depends_on(cl_uint id);

std::vector<std::string> required_extensions(const Device& device);

/// The shared file, such as "shared/formats-2.0", with the image formats that the device must
/// list. Empty for a device without images.
std::string minimum_formats_file(const Device& device);

}  // namespace clpersona::persona
