#pragma once

// The machine that we run on.

#include <cstddef>
#include <string>

namespace clpersona::os {

/// For example "Linux x86_64".
std::string system_name();

/// How many processors this thread may run on. At least 1.
unsigned available_processors();

/// The date in UTC, for example "2026-12-25".
std::string today();

/// The width of the terminal on standard error; 0 if that is not a terminal.
std::size_t error_terminal_columns();

}  // namespace clpersona::os
