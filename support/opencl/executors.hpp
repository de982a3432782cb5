#pragma once

// The real drivers that can run kernels for a persona, and what they need.

#include <utility>

#include "support/opencl/icd.hpp"

namespace clpersona {

inline constexpr const char* oclgrind_log_variable = "OCLGRIND_LOG";

/// Defaults for the drivers' environment variables. The first stops PoCL from installing a signal
/// handler in the application. The second adds its "basic" device, which has no threads to lose in
/// a fork. The third only has to exist, so that changing it is safe beside other threads.
inline constexpr std::pair<const char*, const char*> executor_variables[] = {
    {"POCL_SIGFPE_HANDLER", "0"}, {"POCL_DEVICES", "pthread basic"}, {oclgrind_log_variable, ""}};

/// Our own, which needs no driver.
inline constexpr const char* engine_executor_name = "engine";

/// What a value of --execute or CLPERSONA_EXECUTE stands for. A word such as 1 means the engine.
/// For a word such as 0, the result is empty.
std::string executor_name(const std::string& setting);

/// Loads what --execute names: a library, an .icd file, or the short name of an installed driver.
/// Returns at least one platform, or throws an Error that says what to install.
std::vector<DriverPlatform> load_executor(const std::string& name);

/// Whether the executor with this platform name runs its linker as a child process and waits for
/// it.
bool waits_for_linker(std::string_view platform_name);

}  // namespace clpersona
