#pragma once

// Files, libraries and memory, as the operating system gives them. Processes are in process.hpp.

#include <cstddef>
#include <string>
#include <string_view>

namespace clpersona::os {

/// A variable's value; empty when it is not set.
std::string environment(const char* name);

void set_default_environment(const char* name, const char* value);

/// Throws Error, naming the file, when it cannot be read or is longer than `limit`.
std::string read_file(const std::string& path, std::size_t limit);

/// Whether it is a name such as /dev/stdout, which means another file in each process.
bool names_descriptor(std::string_view path);

/// Replaces the file whole or not at all. Devices, pipes and descriptors are appended to.
void write_file(const std::string& path, std::string_view content);

/// Appends with one write, so that records of parallel processes do not interleave.
void append_to_file(const std::string& path, std::string_view content);

void write_standard_error(std::string_view text);

/// $CLPERSONA_CACHE_DIR, else $XDG_CACHE_HOME/clpersona or its default. It may not exist; empty
/// when there is no home.
std::string cache_directory();

/// The program or shared library that holds this code.
std::string own_module_path();

/// Libraries stay loaded: drivers do not survive being unloaded. Throws Error.
void* load_library(const std::string& path);
void* find_symbol(void* library, const char* name);

/// Zeroed, page-aligned memory that costs nothing until it is touched. Throws std::bad_alloc.
std::byte* reserve_pages(std::size_t size);
void release_pages(std::byte* pages, std::size_t size);

/// Zeroes a range within reserved pages, and gives the whole pages among them back.
void clear_pages(std::byte* start, std::size_t size);

/// What to do before the host forks, and afterwards in each process.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

}  // namespace clpersona::os
