#include "support/os/os.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::os {
namespace {

[[noreturn]] void fail_on_file(const std::string& path, std::string_view action) {
  fail("{}: cannot {}: {}", path, action, std::generic_category().message(errno));
}

/// Opening a standard stream by its name fails for a socket, and starts a file anew.
int open_descriptor(const std::string& path, int flags) {
  constexpr std::string_view streams[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
  for (int number = 0; number < std::ssize(streams); ++number) {
    if (path == streams[number]) return ::fcntl(number, F_DUPFD_CLOEXEC, 0);
  }
  return ::open(path.c_str(), flags | O_CLOEXEC, 0666);
}

class OpenFile {
 public:
  OpenFile(const std::string& path, int flags) : descriptor_(open_descriptor(path, flags)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

bool write_whole(int descriptor, std::string_view content) {
  while (descriptor >= 0 && !content.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor, content.data(), content.size()));
    if (written < 0) return false;
    content.remove_prefix(static_cast<std::size_t>(written));
  }
  return descriptor >= 0;
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void set_default_environment(const char* name, const char* value) { ::setenv(name, value, 0); }

std::string read_file(const std::string& path, std::size_t limit) {
  const OpenFile file(path, O_RDONLY);
  if (file.descriptor() < 0) fail_on_file(path, "read");
  std::string content;
  std::array<char, 16384> block{};
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file.descriptor(), block.data(), block.size()));
    if (count < 0) fail_on_file(path, "read");
    if (count == 0) return content;
    content.append(block.data(), static_cast<std::size_t>(count));
    if (content.size() > limit) fail("{}: larger than the limit of {}", path, byte_size(limit));
  }
}

bool names_descriptor(std::string_view path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

void write_file(const std::string& path, std::string_view content) {
  struct stat existing {};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (exists && (!S_ISREG(existing.st_mode) || names_descriptor(path))) {
    append_to_file(path, content);
    return;
  }
  // Through a link, the file that it names is replaced.
  const std::string target = exists ? std::filesystem::canonical(path).string() : path;
  const std::string temporary = format("{}.{}.tmp", target, ::gettid());
  const OpenFile file(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  if (!write_whole(file.descriptor(), content) ||
      (exists && ::fchmod(file.descriptor(), existing.st_mode) != 0) ||
      ::fdatasync(file.descriptor()) != 0 || ::rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    ::unlink(temporary.c_str());
    errno = cause;
    fail_on_file(path, "write");
  }
}

void append_to_file(const std::string& path, std::string_view content) {
  const OpenFile file(path, O_WRONLY | O_CREAT | O_APPEND);
  if (!write_whole(file.descriptor(), content)) fail_on_file(path, "write");
}

void write_standard_error(std::string_view text) { write_whole(STDERR_FILENO, text); }

std::string cache_directory() {
  if (const std::string chosen = environment("CLPERSONA_CACHE_DIR"); !chosen.empty()) {
    return std::filesystem::absolute(chosen);
  }
  if (const std::string base = environment("XDG_CACHE_HOME"); base.starts_with('/')) {
    return base + "/clpersona";
  }
  const std::string home = environment("HOME");
  return home.empty() ? "" : home + "/.cache/clpersona";
}

std::string own_module_path() {
  Dl_info info{};
  link_map* module = nullptr;
  ::dladdr1(reinterpret_cast<void*>(&own_module_path), &info, reinterpret_cast<void**>(&module),
            RTLD_DL_LINKMAP);
  const bool is_library = module != nullptr && module->l_name[0] != '\0';
  return std::filesystem::canonical(is_library ? module->l_name : "/proc/self/exe");
}

void* load_library(const std::string& path) {
  void* library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) throw Error(::dlerror());
  return library;
}

void* find_symbol(void* library, const char* name) { return ::dlsym(library, name); }

std::byte* reserve_pages(std::size_t size) {
  void* pages = ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  // With huge pages, touching one byte would cost 2 MiB.
  ::madvise(pages, size, MADV_NOHUGEPAGE);
  return static_cast<std::byte*>(pages);
}

void release_pages(std::byte* pages, std::size_t size) { ::munmap(pages, size); }

void clear_pages(std::byte* start, std::size_t size) {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const std::size_t head = std::min(size, -reinterpret_cast<std::uintptr_t>(start) % page);
  const std::size_t whole = (size - head) / page * page;
  std::memset(start, 0, head);
  // Pages that the application has locked cannot be given back.
  if (::madvise(start + head, whole, MADV_DONTNEED) != 0) std::memset(start + head, 0, whole);
  std::memset(start + head + whole, 0, size - head - whole);
}

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  ::pthread_atfork(before, in_parent, in_child);
}

}  // namespace clpersona::os
