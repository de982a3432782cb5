#pragma once

// A file that several processes map. Once it is mapped, writing to it cannot fail and needs no
// descriptor, and what was written survives the process however that ends.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace clpersona::os {

/// Creates the file, which any user who can reach it may write. `padding` zeros follow the content
/// if there is room for them. Throws Error.
void create_shared_file(const std::string& path, std::string_view content, std::size_t padding);

/// Maps the whole file until the process ends or replaces its program. Throws Error.
std::span<std::byte> map_shared_file(const std::string& path);

/// Whether a process still has the file mapped. False on a file system without locks.
bool is_shared_file_in_use(const std::string& path);

}  // namespace clpersona::os
