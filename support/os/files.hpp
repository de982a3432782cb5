#pragma once

// Files and folders. A function that fails throws an Error that names the path.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona::os {

/// Fails if the file is larger than `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

/// Whether a file's content must survive a power cut. Waiting for the disk takes milliseconds.
enum class Durability : std::uint8_t { lasting, disposable };

/// Replaces the file atomically. A device, a pipe or a descriptor is appended to instead.
void write_file(const std::string& path, std::string_view content,
                Durability durability = Durability::lasting);

/// Appends with one write, so that records of parallel processes do not interleave.
void append_to_file(const std::string& path, std::string_view content);

/// Appends to a file that others write too. If that fails, the file stays as it was.
void extend_file(const std::string& path, std::string_view content);

/// Zero unless the path names a regular file.
std::uint64_t file_size(const std::string& path);

/// What a file or a pipe on standard input holds. A terminal gives nothing, and so does a pipe that
/// stays silent. Fails if there are more than `limit` bytes. Only for the clpersona command.
std::string read_waiting_input(std::size_t limit);

/// Writes nothing if the application has closed the stream, even if a file now has its number.
void write_standard_error(std::string_view text);

/// The same for standard output. The text follows what the application has printed through stdio.
void write_standard_output(std::string_view text);

/// Keeps later files from taking the numbers of standard streams that are closed. Reading or
/// writing such a stream still fails. Only for the clpersona command.
void reserve_standard_streams();

/// Whether it is a path such as /dev/stdout, which is a different file in each process.
bool names_descriptor(std::string_view path);

/// Symbolic links are not resolved.
std::string absolute_path(const std::string& path);

bool is_regular_file(const std::string& path);
/// Whether it is a device, a pipe or a descriptor.
bool is_special_file(const std::string& path);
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

/// Whether this process can start programs as another user, and they could not enter this folder.
bool is_hidden_from_reachable_users(const std::string& folder);

/// Lets every user read a file, or read and enter a folder, whatever the umask.
void make_public(const std::string& path);

/// Keeps what a file contains now, while write_file() replaces it.
class FileBackup {
 public:
  /// It keeps nothing unless the path names a regular file that is not empty.
  explicit FileBackup(const std::string& path);
  FileBackup(const FileBackup&) = delete;
  FileBackup& operator=(const FileBackup&) = delete;
  /// Puts the old file back, unless discard() was called.
  ~FileBackup();

  bool has_file() const { return !backup_.empty(); }
  void discard();

 private:
  std::string path_;
  std::string backup_;
};

/// A private temporary folder, which the destructor removes with its contents.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const std::string& path() const { return path_; }
  /// Creates a folder inside it that any user can read who is told its path, and returns that.
  std::string add_unlisted_folder() const;
  /// Stops the destructor from removing it.
  void keep() { kept_ = true; }

 private:
  std::string path_;
  bool kept_ = false;
};

}  // namespace clpersona::os
