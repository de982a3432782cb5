#pragma once

// Short messages between processes of this machine. They need no file, so they arrive whatever user
// the sender is and whatever folders it can see.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace clpersona::os {

class Mailbox {
 public:
  /// Throws Error.
  Mailbox();
  ~Mailbox();

  const std::string& address() const { return address_; }

  /// The oldest message that has not been received yet. It does not wait.
  std::optional<std::string> receive() const;

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
  std::string address_;
};

/// Returns whether the mailbox now holds a message: this one, or so many that it is full.
bool send_to_mailbox(const std::string& address, std::string_view message);

}  // namespace clpersona::os
