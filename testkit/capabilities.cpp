// The persona's answers, read with no OpenCL call, so that no count or fault rule sees them.

#include <clpersona/testkit.h>

#include "support/error.hpp"
#include "testkit/kit.hpp"

namespace clpersona::testkit {
namespace {

const mockicd::Device& device_at(std::size_t number) {
  const mockicd::Device* device = mockicd::current_machine().device(number);
  if (device == nullptr) fail("the persona has no device {}", number);
  return *device;
}

}  // namespace

KIT_ENTRY size_t clpersona_device_count() {
  return guarded_value([] {
    std::size_t count = 0;
    for (const auto& platform : mockicd::current_machine().platforms)
      count += platform->devices.size();
    return count;
  });
}

KIT_ENTRY const char* clpersona_text(size_t device, uint32_t query) {
  return guarded_value([&] {
    const persona::Answers& info = device_at(device).profile.info;
    return info.has(query) ? thread_local_copy(info.text(query)) : nullptr;
  });
}

KIT_ENTRY uint64_t clpersona_number(size_t device, uint32_t query) {
  return guarded_value([&] { return device_at(device).number(query); });
}

KIT_ENTRY int clpersona_has_extension(size_t device, const char* extension) {
  return guarded_value([&] {
    return device_at(device).has_extension(required(extension, "the extension")) ? 1 : 0;
  });
}

KIT_ENTRY uint32_t clpersona_extension_version(size_t device, const char* extension) {
  return guarded_value([&]() -> cl_version {
    for (const auto& item :
         device_at(device).profile.info.name_versions(CL_DEVICE_EXTENSIONS_WITH_VERSION)) {
      if (item.name == required(extension, "the extension")) return item.version;
    }
    return 0;
  });
}

KIT_ENTRY const char* clpersona_il_version(size_t device) {
  return clpersona_text(device, CL_DEVICE_IL_VERSION);
}

KIT_ENTRY uint64_t clpersona_parameter_size(size_t device) {
  return clpersona_number(device, CL_DEVICE_MAX_PARAMETER_SIZE);
}

}  // namespace clpersona::testkit
