#pragma once

// Shared libraries. A "module" is a shared library or the program itself.

#include <string>
#include <vector>

namespace clpersona::os {

/// The library is never unloaded, because drivers do not survive that. Throws Error.
void* load_library(const std::string& path);

/// Loads a library with global symbols, as if the program had linked it. Null if it is absent.
void* link_library(const char* name);

/// Null if the library has no such symbol.
void* find_symbol(void* library, const char* name);

/// The path of the module that contains this code, with symbolic links resolved.
std::string own_module_path();

/// Identifies the module that contains the address. Null if none does.
const void* module_of(const void* address);

/// The most recent return addresses of this thread, innermost first.
std::vector<void*> call_stack();

}  // namespace clpersona::os
