#include "persona/model/capabilities.hpp"

#include <algorithm>

#include "persona/spec/symbols.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr cl_device_type every_device_type = (CL_DEVICE_TYPE_CUSTOM << 1) - 1;

bool is_listed_as(const Platform& platform, std::size_t position, cl_device_type one_type) {
  if (const auto list = platform.device_lists.find(one_type); list != platform.device_lists.end()) {
    return std::ranges::count(list->second.positions, position) != 0;
  }
  if (one_type == CL_DEVICE_TYPE_DEFAULT) return position == 0;
  return (platform.devices[position].info.number(CL_DEVICE_TYPE) & one_type) != 0;
}

bool is_listed_as_any(const Platform& platform, std::size_t position, cl_device_type types) {
  if (types == CL_DEVICE_TYPE_ALL) {
    return platform.devices[position].info.number(CL_DEVICE_TYPE) != CL_DEVICE_TYPE_CUSTOM;
  }
  for (cl_device_type bit = 1; bit <= CL_DEVICE_TYPE_CUSTOM; bit <<= 1) {
    if ((types & bit) != 0 && is_listed_as(platform, position, bit)) return true;
  }
  return false;
}

}  // namespace

int version_number(std::string_view text) {
  const auto is_digit = [](char character) { return character >= '0' && character <= '9'; };
  for (std::size_t at = 0; at + 2 < text.size(); ++at) {
    if (is_digit(text[at]) && text[at + 1] == '.' && is_digit(text[at + 2])) {
      return (text[at] - '0') * 100 + (text[at + 2] - '0') * 10;
    }
  }
  return 0;
}

int opencl_version(const Platform& platform) {
  return version_number(platform.info.text(CL_PLATFORM_VERSION));
}

int opencl_version(const Device& device) {
  return version_number(device.info.text(CL_DEVICE_VERSION));
}

std::vector<std::string> extensions(const Platform& platform) {
  return split(platform.info.text(CL_PLATFORM_EXTENSIONS));
}

std::vector<std::string> extensions(const Device& device) {
  return split(device.info.text(CL_DEVICE_EXTENSIONS));
}

bool has_extension(const Device& device, std::string_view name) {
  return std::ranges::count(extensions(device), name) != 0;
}

DeviceList devices_of_type(const Platform& platform, cl_device_type type) {
  if (const auto list = platform.device_lists.find(type); list != platform.device_lists.end()) {
    return list->second;
  }
  if ((type & every_device_type) == 0) return {.error = CL_INVALID_DEVICE_TYPE};
  DeviceList found;
  for (std::size_t position = 0; position < platform.devices.size(); ++position) {
    if (is_listed_as_any(platform, position, type)) found.positions.push_back(position);
  }
  if (!found.positions.empty()) return found;
  for (const auto& [recorded_type, list] : platform.device_lists) {
    if (recorded_type != 0 && list.error == CL_DEVICE_NOT_FOUND) return list;
  }
  return {.error = CL_DEVICE_NOT_FOUND};
}

const FormatList* find_format_list(const ImageFormats& formats, ImageUse use) {
  auto found = formats.lists.find(use);
  if (found == formats.lists.end() && use.access != CL_MEM_KERNEL_READ_AND_WRITE)
    found = formats.lists.find({use.type, CL_MEM_READ_WRITE});
  return found != formats.lists.end() ? &found->second : nullptr;
}

std::string image_format_text(ImageFormat image_format) {
  return symbol_name(Symbols::channel_order, image_format.order) + ' ' +
         symbol_name(Symbols::channel_type, image_format.type);
}

ImageFormat parse_image_format(std::string_view text) {
  text = trim(text);
  const std::size_t gap = text.find_first_of(" \t");
  if (gap == std::string_view::npos) {
    fail("\"{}\" is not an image format such as \"CL_RGBA CL_FLOAT\"", text);
  }
  return {static_cast<cl_channel_order>(parse_symbol(Symbols::channel_order, text.substr(0, gap))),
          static_cast<cl_channel_type>(parse_symbol(Symbols::channel_type, text.substr(gap)))};
}

}  // namespace clpersona::persona
