#pragma once

// What a library can learn of the process around it, and share with other processes.

#include <cstddef>
#include <string>
#include <vector>

namespace clpersona::os {

/// The innermost return addresses of this thread, innermost first.
std::vector<void*> call_stack();

/// The same for all addresses within one program or shared library.
const void* module_of(const void* address);

/// For a pointer in a library's data that the linker made read-only. Throws Error.
void make_writable(void** pointer);

int process_number();

/// Maps a file of this size for good. Writes reach it even if the process crashes. Throws Error.
void* map_shared_file(const std::string& path, std::size_t size);

}  // namespace clpersona::os
