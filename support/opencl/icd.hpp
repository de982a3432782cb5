#pragma once

// Reaching real drivers. Calls go through a driver's own dispatch
// table, so that no loader's checks are taken for the driver's.

#include <CL/cl_icd.h>

#include <string>
#include <vector>

namespace clpersona {

inline constexpr std::size_t max_driver_platforms = 64;
inline constexpr const char* system_vendors = "/etc/OpenCL/vendors";

struct DriverPlatform {
  cl_platform_id handle = nullptr;
  cl_icd_dispatch cl{};
};

/// In the loader's order. False when the machine has no loader.
bool add_loader_platforms(std::vector<DriverPlatform>& platforms);

/// The library that an .icd file names; any other name as it is.
std::string library_named_by(const std::string& icd);

/// `icd` is a library or an .icd file. Throws Error when it is no OpenCL driver.
void add_icd_platforms(const std::string& icd, std::vector<DriverPlatform>& platforms);

/// The drivers that a loader would try.
std::vector<std::string> installed_icds();

/// What a clGet*Info function gives as text; empty when it fails.
template <class Function, class... Subjects>
std::string text_answer(Function function, Subjects... subjects) {
  std::size_t size = 0;
  if (function(subjects..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  function(subjects..., size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

}  // namespace clpersona
