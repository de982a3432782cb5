#include "support/os/shared_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "support/error.hpp"
#include "support/os/posix/descriptor.hpp"
#include "support/os/threads.hpp"

namespace clpersona::os {

void create_shared_file(const std::string& path, std::string_view content, std::size_t padding) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  // The zeros are written, because a hole in the file would raise SIGBUS on a full disk.
  const bool is_written = file.is_open() && ::fchmod(file.number(), 0666) == 0 &&
                          write_all(file.number(), content) &&
                          (write_all(file.number(), std::string(padding, '\0')) ||
                           ::ftruncate(file.number(), std::ssize(content)) == 0);
  if (!is_written) fail("{}: cannot write: {}", path, error_text());
}

std::span<std::byte> map_shared_file(const std::string& path) {
  const CancellationGuard guard;
  const Descriptor file = above_child_descriptors(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  struct stat status {};
  void* memory = MAP_FAILED;
  if (file.is_open() && ::fstat(file.number(), &status) == 0) {
    // The lock belongs to the open file, which the mapping keeps open.
    TEMP_FAILURE_RETRY(::flock(file.number(), LOCK_SH));
    memory = ::mmap(nullptr, static_cast<std::size_t>(status.st_size), PROT_READ | PROT_WRITE,
                    MAP_SHARED, file.number(), 0);
  }
  if (memory == MAP_FAILED) fail("{}: cannot write: {}", path, error_text());
  return {static_cast<std::byte*>(memory), static_cast<std::size_t>(status.st_size)};
}

bool is_shared_file_in_use(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (::flock(file.number(), LOCK_EX | LOCK_NB) != 0) return errno == EWOULDBLOCK;
  ::flock(file.number(), LOCK_UN);
  return false;
}

}  // namespace clpersona::os
