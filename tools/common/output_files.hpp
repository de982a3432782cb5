#pragma once

// Checks of the files that the user names for a command's output.

#include <string>

namespace clpersona::tools {

/// For a report or a trace. Throws Error if the file is a profile or holds recorded results.
void check_report_file(const std::string& path);

/// False if either name is empty, or is that of a device, a pipe or a descriptor.
bool are_same_file(const std::string& path, const std::string& other);

/// For a new profile. Throws Error if the file holds an application's recording or its results.
void check_profile_file(const std::string& path);

/// For a profile that `record` extends. Throws Error if the file holds recorded results.
void check_recording_file(const std::string& path);

}  // namespace clpersona::tools
