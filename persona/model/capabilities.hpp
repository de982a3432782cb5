#pragma once

// Versions, extensions and device lists, derived from a platform's or device's answers.

#include "persona/model/profile.hpp"

namespace clpersona::persona {

/// The first "major.minor" in a version string, as 120 for 1.2. 0 when there is none.
int version_number(std::string_view text);
int opencl_version(const Platform& platform);
int opencl_version(const Device& device);

std::vector<std::string> extensions(const Platform& platform);
std::vector<std::string> extensions(const Device& device);
bool has_extension(const Device& device, std::string_view name);

/// What clGetDeviceIDs returns. For a type that was not recorded, the list is derived from the
/// recorded lists and the devices' types, as the specification describes.
DeviceList devices_of_type(const Platform& platform, cl_device_type type);

/// The list that answers for this use: its own, or else that of CL_MEM_READ_WRITE. May be null.
const FormatList* find_format_list(const ImageFormats& formats, ImageUse use);

/// An image format as "CL_RGBA CL_FLOAT". Parsing throws Error.
std::string image_format_text(ImageFormat image_format);
ImageFormat parse_image_format(std::string_view text);

}  // namespace clpersona::persona
