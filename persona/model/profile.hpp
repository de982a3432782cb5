#pragma once

// One machine's OpenCL, in memory. docs/profile-format.md describes the JSON form.

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "persona/model/answers.hpp"
#include "persona/model/defect.hpp"
#include "persona/model/recorded_program.hpp"

namespace clpersona::persona {

inline constexpr int profile_format = 1;

inline constexpr std::size_t max_profile_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_answer_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_padding_bytes = 1024;  ///< zeros that "size" adds to a value
inline constexpr std::size_t max_references = 16;  ///< the depth of nested "extends" and "from"
inline constexpr std::size_t max_platforms = 64;
inline constexpr std::size_t max_devices = 1024;      ///< in the whole profile
inline constexpr std::size_t max_format_lists = 128;  ///< of one device
inline constexpr std::size_t max_list_formats = 1024;

struct ImageFormat {
  cl_channel_order order = 0;
  cl_channel_type type = 0;

  auto operator<=>(const ImageFormat&) const = default;
};

/// The arguments of clGetSupportedImageFormats.
struct ImageUse {
  cl_mem_object_type type = 0;
  cl_mem_flags access = 0;

  auto operator<=>(const ImageUse&) const = default;
};

struct FormatList {
  cl_int error = CL_SUCCESS;
  std::vector<ImageFormat> formats;  ///< in the driver's order
  DriverFailure driver_failure = DriverFailure::none;

  bool operator==(const FormatList&) const = default;
};

struct ImageFormats {
  std::string from;      ///< the persona or shared file that they are borrowed from, if any
  std::string inferred;  ///< empty when they were observed
  std::map<ImageUse, FormatList> lists;

  bool operator==(const ImageFormats&) const = default;
};

/// One entry of a device's "conduct" or "compiler" section.
struct Fact {
  using Value = std::variant<bool, std::int64_t, std::string, std::vector<std::string>>;

  Value value;
  std::string inferred;   ///< empty when it was observed
  bool borrowed = false;  ///< it came through Facts::from

  bool operator==(const Fact&) const = default;
};

/// Whether a fact is true of the driver on any device, or only of the recorded one.
enum class HoldsFor : std::uint8_t { driver, device };

struct Facts {
  std::string from;  ///< the persona or shared file that supplies the remaining facts, if any
  std::map<std::string, Fact, std::less<>> entries;

  template <class T>
  const T* find(std::string_view name) const {
    const auto found = entries.find(name);
    return found != entries.end() ? std::get_if<T>(&found->second.value) : nullptr;
  }

  bool operator==(const Facts&) const = default;
};

/// Answers and conduct that override the device's for one kernel.
struct KernelOverride {
  std::map<cl_uint, Answer> info;  ///< clGetKernelWorkGroupInfo's answers
  Facts conduct;

  bool operator==(const KernelOverride&) const = default;
};

struct Device {
  Answers info;
  ImageFormats image_formats;
  Facts compiler;
  Facts conduct;
  std::map<std::string, KernelOverride, std::less<>> kernels;  ///< by name; "*" for all
  RecordedPrograms programs;
  std::string results;  ///< the path of the file with its launches' results, if any
  Defects defects;

  bool operator==(const Device&) const = default;
};

/// What clGetDeviceIDs returned for one device type.
struct DeviceList {
  cl_int error = CL_SUCCESS;
  std::vector<std::size_t> positions;
  std::optional<cl_uint> count_on_error;  ///< what it stored in num_devices, if anything
  DriverFailure driver_failure = DriverFailure::none;

  bool operator==(const DeviceList&) const = default;
};

struct ExtensionFunctions {
  std::string inferred;  ///< empty when they were observed
  std::vector<std::string> names;

  bool operator==(const ExtensionFunctions&) const = default;
};

struct Platform {
  Answers info;
  std::map<cl_device_type, DeviceList> device_lists;  ///< devices_of_type() derives the rest
  ExtensionFunctions extension_functions;
  std::vector<Device> devices;

  bool operator==(const Platform&) const = default;
};

enum class OriginKind : std::uint8_t { recorded, simulated, imported, authored };
inline constexpr std::array<std::string_view, 4> origin_kind_names{"recorded", "simulated",
                                                                   "imported", "authored"};

struct Origin {
  OriginKind kind = OriginKind::authored;
  std::string date;
  std::string os;
  std::string source;  ///< the report's URL
  std::string credit;
  std::vector<std::string> notes;

  bool operator==(const Origin&) const = default;
};

struct Profile {
  std::string name;
  std::string description;
  Origin origin;
  std::vector<Platform> platforms;

  bool operator==(const Profile&) const = default;
};

}  // namespace clpersona::persona
