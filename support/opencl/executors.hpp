#pragma once

// The real drivers that can run kernels for a persona, and what they need.

#include <utility>

#include "support/opencl/icd.hpp"

namespace clpersona {

/// Variables for those that the user has not set. A guest installs no signal handler. PoCL's
/// threads do not survive a fork, and its basic device has none.
inline constexpr std::pair<const char*, const char*> executor_variables[] = {
    {"POCL_SIGFPE_HANDLER", "0"}, {"POCL_DEVICES", "pthread basic"}};

/// The platforms, at least one, of what --execute names: a library, an .icd file, or the short name
/// of an installed driver. Throws Error, saying what to install.
std::vector<DriverPlatform> load_executor(const std::string& name);

/// Whether the executor with this platform name waits for a linker that it starts.
bool waits_for_linker(std::string_view platform_name);

}  // namespace clpersona
