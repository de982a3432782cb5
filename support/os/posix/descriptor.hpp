#pragma once

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace clpersona::os {

/// A child can be given descriptors up to this number.
inline constexpr int last_child_descriptor = 3;

/// Owns a file descriptor. A negative number, as a failed call returns it, means none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Takes over a descriptor and moves it above last_child_descriptor. The lower numbers are free if
/// the application has closed its standard streams. They would clash with a child's, and receive
/// what the application prints.
Descriptor above_child_descriptors(int number);

/// While it lives, a write of this thread to a closed pipe or past the limit of file sizes fails
/// with an error, and its signal does not end the process.
class WriteSignalGuard {
 public:
  WriteSignalGuard();
  WriteSignalGuard(const WriteSignalGuard&) = delete;
  WriteSignalGuard& operator=(const WriteSignalGuard&) = delete;
  /// Keeps errno.
  ~WriteSignalGuard();

 private:
  sigset_t blocked_before_{};
};

/// On failure, returns false with errno set.
bool write_all(int descriptor, std::string_view content);

inline std::string error_text(int number = errno) {
  return std::generic_category().message(number);
}

}  // namespace clpersona::os
