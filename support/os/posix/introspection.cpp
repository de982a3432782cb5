#include "support/os/introspection.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "support/error.hpp"

namespace clpersona::os {

std::vector<void*> call_stack() {
  constexpr int max_frames = 32;
  std::vector<void*> frames(max_frames);
  frames.resize(static_cast<std::size_t>(::backtrace(frames.data(), max_frames)));
  return frames;
}

const void* module_of(const void* address) {
  Dl_info info{};
  return ::dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

void make_writable(void** pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  auto* page = reinterpret_cast<void*>(address - address % ::sysconf(_SC_PAGESIZE));
  if (::mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) fail("a driver's table cannot be written");
}

int process_number() { return ::getpid(); }

void* map_shared_file(const std::string& path, std::size_t size) {
  const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // With its blocks in place, a full disk cannot raise SIGBUS later.
  int cause = file < 0 ? errno : ::posix_fallocate(file, 0, static_cast<off_t>(size));
  void* memory = nullptr;
  if (cause == 0) memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) cause = errno;
  if (file >= 0) ::close(file);
  if (cause != 0) fail("{}: cannot write: {}", path, std::generic_category().message(cause));
  return memory;
}

}  // namespace clpersona::os
