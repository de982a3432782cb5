#pragma once

#include <string>

namespace clpersona::os {

/// Makes a folder and those above it. Throws Error.
void make_directories(const std::string& path);

/// The path from the root, with links left as they are.
std::string absolute_path(const std::string& path);

bool is_regular_file(const std::string& path);
bool can_write(const std::string& path);

/// Throws, before a long job, the Error that writing its result would.
void check_can_write_file(const std::string& path);

/// Waits until no other process holds one on this folder, where the file system has such locks.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

/// A private folder under $TMPDIR, removed with all that it holds.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const std::string& path() const { return path_; }
  /// Leaves the folder behind.
  void keep() { kept_ = true; }

 private:
  std::string path_;
  bool kept_ = false;
};

}  // namespace clpersona::os
