#include "recorder/sweep/platform_sweep.hpp"

#include <algorithm>

#include "persona/model/capabilities.hpp"
#include "persona/spec/functions.hpp"
#include "recorder/sweep/answer_sweep.hpp"
#include "support/format.hpp"

namespace clpersona::recorder {
namespace {

using persona::DriverFailure;

constexpr cl_device_type basic_device_types[] = {CL_DEVICE_TYPE_ALL,
                                                 CL_DEVICE_TYPE_CPU,
                                                 CL_DEVICE_TYPE_GPU,
                                                 CL_DEVICE_TYPE_ACCELERATOR,
                                                 CL_DEVICE_TYPE_CUSTOM,
                                                 CL_DEVICE_TYPE_DEFAULT,
                                                 0};
constexpr cl_device_type undefined_device_type = CL_DEVICE_TYPE_CUSTOM << 1;

constexpr cl_mem_object_type swept_image_types[] = {
    CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D,       CL_MEM_OBJECT_IMAGE2D_ARRAY,
    CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_BUFFER};
constexpr cl_mem_flags swept_image_access[] = {0, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY,
                                               CL_MEM_READ_ONLY, CL_MEM_KERNEL_READ_AND_WRITE};

/// Calls list(num_entries, items, count) twice: first for the count, then for the items.
template <class Item, class Lister>
cl_int fetch_list(const Lister& list, std::vector<Item>& items,
                  std::optional<cl_uint>& reported_count) {
  constexpr cl_uint untouched = 0xA5A5A5A5;
  constexpr cl_uint max_items = 1024;
  cl_uint count = untouched;
  cl_int code = list(0, nullptr, &count);
  if (count <= max_items) reported_count = count;
  items.resize(code == CL_SUCCESS ? reported_count.value_or(0) : 0);
  if (!items.empty()) code = list(count, items.data(), nullptr);
  if (code != CL_SUCCESS) items.clear();
  return code;
}

persona::DeviceList list_devices(const DriverPlatform& driver, cl_device_type type,
                                 std::vector<cl_device_id>& handles) {
  persona::DeviceList list;
  list.error = fetch_list(
      [&](cl_uint entries, cl_device_id* items, cl_uint* count) {
        return driver.cl.clGetDeviceIDs(driver.handle, type, entries, items, count);
      },
      handles, list.count_on_error);
  if (list.error == CL_SUCCESS) list.count_on_error.reset();
  return list;
}

class PlatformSweep {
 public:
  PlatformSweep(Watchdog& watchdog, const std::vector<DriverPlatform>& platforms,
                std::size_t position, std::vector<std::string>& notes)
      : watchdog_(watchdog), driver_(platforms[position]), cl_(driver_.cl), notes_(notes) {
    for (const DriverPlatform& other : platforms) handles_.platforms.push_back(other.handle);
    label_ = format("platform {}", position);
  }

  persona::Platform run() {
    watchdog_.show_progress(label_ + ": queries");
    for (const cl_device_type type : basic_device_types) {
      platform_.device_lists[type] = device_list(type);
    }
    platform_.info = sweep_answers(
        watchdog_,
        [&](cl_uint id, std::size_t size, void* value, std::size_t* size_returned) {
          return cl_.clGetPlatformInfo(driver_.handle, id, size, value, size_returned);
        },
        persona::Scope::platform, handles_);
    find_extension_functions();
    add_devices();
    for (cl_device_type types = 1; types <= undefined_device_type; ++types) {
      const persona::DeviceList list = device_list(types);
      add_devices();
      if (list != devices_of_type(platform_, types)) platform_.device_lists[types] = list;
    }
    return std::move(platform_);
  }

 private:
  persona::DeviceList device_list(cl_device_type type) {
    std::vector<cl_device_id> listed;
    persona::DeviceList list{.error = CL_DEVICE_NOT_FOUND};
    const DriverFailure driver_failure =
        watchdog_.guard([&] { list = list_devices(driver_, type, listed); }, TimeLimit::extended);
    list.driver_failure = driver_failure;
    for (cl_device_id handle : listed) {
      const auto position = std::ranges::find(devices_, handle) - devices_.begin();
      if (position == std::ssize(devices_)) devices_.push_back(handle);
      list.positions.push_back(static_cast<std::size_t>(position));
    }
    return list;
  }

  void find_extension_functions() {
    const bool by_platform =
        opencl_version(platform_) >= 120 && cl_.clGetExtensionFunctionAddressForPlatform != nullptr;
    if (!by_platform && cl_.clGetExtensionFunctionAddress == nullptr) return;
    for (const persona::Function& function : persona::all_functions()) {
      const std::string name(function.name);
      const void* address = nullptr;
      const DriverFailure driver_failure = watchdog_.guard([&] {
        address = by_platform
                      ? cl_.clGetExtensionFunctionAddressForPlatform(driver_.handle, name.c_str())
                      : cl_.clGetExtensionFunctionAddress(name.c_str());
      });
      if (address != nullptr) platform_.extension_functions.names.push_back(name);
      if (driver_failure == DriverFailure::none) continue;
      notes_.push_back(format("{}: the driver did not survive looking up {}", label_, name));
      if (++lost_lookups_ == 4) return;
    }
  }

  void add_devices() {
    handles_.devices.assign(devices_.begin(), devices_.end());
    while (platform_.devices.size() < devices_.size()) {
      const std::string label = format("{}, device {}", label_, platform_.devices.size());
      cl_device_id handle = devices_[platform_.devices.size()];
      persona::Device& device = platform_.devices.emplace_back();
      watchdog_.show_progress(label + ": queries");
      device.info = sweep_answers(
          watchdog_,
          [&](cl_uint id, std::size_t size, void* value, std::size_t* size_returned) {
            return cl_.clGetDeviceInfo(handle, id, size, value, size_returned);
          },
          persona::Scope::device, handles_);
      watchdog_.show_progress(label + ": image formats");
      add_image_formats(handle, label, device.image_formats);
    }
  }

  void add_image_formats(cl_device_id device, const std::string& label,
                         persona::ImageFormats& formats) {
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(driver_.handle), 0};
    cl_context context = nullptr;
    cl_int code = CL_SUCCESS;
    const DriverFailure driver_failure = watchdog_.guard(
        [&] { context = cl_.clCreateContext(properties, 1, &device, nullptr, nullptr, &code); },
        TimeLimit::extended);
    if (context == nullptr) {
      notes_.push_back(format("{}: no image formats: clCreateContext {}", label,
                              driver_failure != DriverFailure::none
                                  ? "did not return"
                                  : "gave " + persona::error_name(code)));
      return;
    }
    for (const cl_mem_object_type type : swept_image_types) {
      for (const cl_mem_flags access : swept_image_access) {
        formats.lists[{type, access}] = format_list(context, type, access);
      }
    }
    watchdog_.guard([&] { cl_.clReleaseContext(context); });
  }

  persona::FormatList format_list(cl_context context, cl_mem_object_type type,
                                  cl_mem_flags access) {
    persona::FormatList list{.error = CL_INVALID_VALUE};
    std::vector<cl_image_format> listed;
    std::optional<cl_uint> reported_count;
    list.driver_failure = watchdog_.guard([&] {
      list.error = fetch_list(
          [&](cl_uint entries, cl_image_format* items, cl_uint* count) {
            return cl_.clGetSupportedImageFormats(context, access, type, entries, items, count);
          },
          listed, reported_count);
    });
    for (const cl_image_format& item : listed) {
      list.formats.push_back({item.image_channel_order, item.image_channel_data_type});
    }
    return list;
  }

  Watchdog& watchdog_;
  const DriverPlatform& driver_;
  const cl_icd_dispatch& cl_;
  std::vector<std::string>& notes_;
  std::string label_;
  Handles handles_;
  std::vector<cl_device_id> devices_;
  persona::Platform platform_;
  int lost_lookups_ = 0;
};

}  // namespace

persona::Platform sweep_platform(Watchdog& watchdog, const std::vector<DriverPlatform>& platforms,
                                 std::size_t position, std::vector<std::string>& notes) {
  return PlatformSweep(watchdog, platforms, position, notes).run();
}

std::vector<cl_device_id> find_devices(const DriverPlatform& driver,
                                       const persona::Platform& platform) {
  std::vector<cl_device_id> devices(platform.devices.size());
  for (const auto& [type, recorded] : platform.device_lists) {
    if (recorded.positions.empty()) continue;
    std::vector<cl_device_id> listed;
    list_devices(driver, type, listed);
    if (listed.size() != recorded.positions.size()) continue;
    for (std::size_t at = 0; at < listed.size(); ++at) devices[recorded.positions[at]] = listed[at];
  }
  return devices;
}

}  // namespace clpersona::recorder
