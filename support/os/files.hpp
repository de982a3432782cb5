#pragma once

// Files and folders. A function that fails throws an Error that names the path.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona::os {

/// Fails if the file is larger than `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

/// Replaces the file atomically. A device, a pipe or a descriptor is appended to instead.
void write_file(const std::string& path, std::string_view content);

/// Appends with one write, so that records of parallel processes do not interleave.
void append_to_file(const std::string& path, std::string_view content);

void write_standard_error(std::string_view text);

/// Whether it is a path such as /dev/stdout, which is a different file in each process.
bool names_descriptor(std::string_view path);

/// Symbolic links are not resolved.
std::string absolute_path(const std::string& path);

bool is_regular_file(const std::string& path);
bool can_write(const std::string& path);

/// Fails as write_file would, so that a long job can stop before it starts.
void check_can_write_file(const std::string& path);

/// Creates a folder and its parents.
void make_directories(const std::string& path);

/// The paths of a folder's entries, sorted. Empty if the folder cannot be read.
std::vector<std::string> folder_entries(const std::string& folder);

/// An exclusive lock between processes. It does nothing on a file system without such locks.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder);
  ~FolderLock();

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

/// A private temporary folder, which the destructor removes with its contents.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const std::string& path() const { return path_; }
  /// Stops the destructor from removing it.
  void keep() { kept_ = true; }

 private:
  std::string path_;
  bool kept_ = false;
};

}  // namespace clpersona::os
