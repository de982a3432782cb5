#pragma once

// A device as the facts that the catalogue's site lists and compares.

#include "persona/model/profile.hpp"

namespace clpersona::tools {

struct DeviceFact {
  std::string_view kind;  ///< one of the kinds in web/model.js
  /// The fact with no name gives the value of all others of its kind, such as "no" for extensions.
  /// If the device has no such fact, they are not known.
  std::string name;
  std::variant<std::string, std::vector<std::string>> value;
  std::string inferred;
  std::optional<std::uint64_t> number;
  bool is_error = false;  ///< the driver gave no answer
};

std::vector<DeviceFact> device_facts(const persona::Platform& platform,
                                     const persona::Device& device);

}  // namespace clpersona::tools
