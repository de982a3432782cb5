#include "support/os/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/posix/descriptor.hpp"
#include "support/text.hpp"

namespace clpersona::os {
namespace {

[[noreturn]] void fail_on_file(const std::string& path, std::string_view action) {
  fail("{}: cannot {}: {}", path, action, error_text());
}

Descriptor open_file(const std::string& path, int flags) {
  // A standard stream is duplicated: opening it by name fails for a socket, and rewinds a file.
  constexpr std::string_view streams[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
  for (int number = 0; number < std::ssize(streams); ++number) {
    if (path == streams[number]) return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, 0));
  }
  return Descriptor(::open(path.c_str(), flags | O_CLOEXEC, 0666));
}

}  // namespace

std::string read_file(const std::string& path, std::size_t limit) {
  const Descriptor file = open_file(path, O_RDONLY);
  if (!file.is_open()) fail_on_file(path, "read");
  std::string content;
  std::array<char, 16384> block{};
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file.number(), block.data(), block.size()));
    if (count < 0) fail_on_file(path, "read");
    if (count == 0) return content;
    content.append(block.data(), static_cast<std::size_t>(count));
    if (content.size() > limit) fail("{}: larger than the limit of {}", path, byte_size(limit));
  }
}

void write_file(const std::string& path, std::string_view content) {
  struct stat existing {};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (exists && (!S_ISREG(existing.st_mode) || names_descriptor(path))) {
    append_to_file(path, content);
    return;
  }
  // A symbolic link stays, and its target is replaced.
  const std::string target = exists ? std::filesystem::canonical(path).string() : path;
  const std::string temporary = format("{}.{}.tmp", target, ::gettid());
  const Descriptor file = open_file(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  if (!file.is_open() || !write_all(file.number(), content) ||
      (exists && ::fchmod(file.number(), existing.st_mode) != 0) ||
      ::fdatasync(file.number()) != 0 || ::rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    ::unlink(temporary.c_str());
    errno = cause;
    fail_on_file(path, "write");
  }
}

void append_to_file(const std::string& path, std::string_view content) {
  const Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_APPEND);
  if (!file.is_open() || !write_all(file.number(), content)) fail_on_file(path, "write");
}

void write_standard_error(std::string_view text) { write_all(STDERR_FILENO, text); }

bool names_descriptor(std::string_view path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

std::string absolute_path(const std::string& path) { return std::filesystem::absolute(path); }

bool is_regular_file(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable);
}

bool can_write(const std::string& path) { return ::access(path.c_str(), W_OK) == 0; }

void check_can_write_file(const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(path, unreadable))
    fail("{}: cannot write: it is a folder", path);
  const bool is_device = std::filesystem::is_other(path, unreadable) || names_descriptor(path);
  if (!can_write(is_device ? path : std::filesystem::absolute(path).parent_path().string())) {
    fail("{}: cannot write: {}", path, error_text());
  }
}

void make_directories(const std::string& path) {
  std::error_code cause;
  std::filesystem::create_directories(path, cause);
  if (cause) fail("{}: cannot create this folder: {}", path, cause.message());
}

std::vector<std::string> folder_entries(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

struct FolderLock::Handle {
  Descriptor folder;
};

FolderLock::FolderLock(const std::string& folder) : handle_(std::make_unique<Handle>()) {
  handle_->folder = open_file(folder, O_RDONLY);
  TEMP_FAILURE_RETRY(::flock(handle_->folder.number(), LOCK_EX));
}

FolderLock::~FolderLock() = default;

ScratchDirectory::ScratchDirectory() {
  const std::string chosen = environment("TMPDIR");
  const std::string base = chosen.empty() ? "/tmp" : absolute_path(chosen);
  path_ = base + "/clpersona-XXXXXX";
  if (::mkdtemp(path_.data()) == nullptr) {
    fail("{}: cannot create a temporary folder: {}", base, error_text());
  }
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  if (!kept_) std::filesystem::remove_all(path_, ignored);
}

}  // namespace clpersona::os
