#include "support/os/scratch.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "support/error.hpp"
#include "support/os/os.hpp"

namespace clpersona::os {

void make_directories(const std::string& path) {
  std::error_code cause;
  std::filesystem::create_directories(path, cause);
  if (cause) fail("{}: cannot make this folder: {}", path, cause.message());
}

std::string absolute_path(const std::string& path) { return std::filesystem::absolute(path); }

bool is_regular_file(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable);
}

bool can_write(const std::string& path) { return ::access(path.c_str(), W_OK) == 0; }

void check_can_write_file(const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(path, unreadable)) fail("{}: cannot write: is a folder", path);
  const bool is_device = std::filesystem::is_other(path, unreadable) || names_descriptor(path);
  if (!can_write(is_device ? path : std::filesystem::absolute(path).parent_path().string())) {
    fail("{}: cannot write: {}", path, std::generic_category().message(errno));
  }
}

FolderLock::FolderLock(const std::string& folder)
    : descriptor_(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  TEMP_FAILURE_RETRY(::flock(descriptor_, LOCK_EX));
}

FolderLock::~FolderLock() { ::close(descriptor_); }

ScratchDirectory::ScratchDirectory() {
  const std::string chosen = environment("TMPDIR");
  const std::string base = chosen.empty() ? "/tmp" : absolute_path(chosen);
  path_ = base + "/clpersona-XXXXXX";
  if (::mkdtemp(path_.data()) == nullptr) {
    fail("{}: cannot make a temporary folder: {}", base, std::generic_category().message(errno));
  }
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  if (!kept_) std::filesystem::remove_all(path_, ignored);
}

}  // namespace clpersona::os
