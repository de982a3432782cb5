#pragma once

// What the recorder needs to know of the machine that it runs on.

#include <cstdint>
#include <string>
#include <vector>

namespace clpersona::os {

/// "Linux x86_64".
std::string system_name();

/// "2026-12-25", in UTC.
std::string today();

/// Whether a number is an address within this process.
bool is_mapped_address(std::uint64_t number);

/// The width of the terminal on standard error; 0 when that is no terminal.
std::size_t error_terminal_columns();

/// The paths of a folder's entries, sorted. None when it cannot be read.
std::vector<std::string> folder_entries(const std::string& folder);

/// Loads a library so that its symbols come first, as when a program links it. Null if absent.
void* link_library(const char* name);

}  // namespace clpersona::os
