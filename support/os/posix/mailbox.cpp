#include "support/os/mailbox.hpp"

#include <sys/socket.h>
#include <sys/un.h>

#include <cstddef>
#include <random>

#include "support/error.hpp"
#include "support/os/posix/descriptor.hpp"
#include "support/os/threads.hpp"

// A mailbox is a datagram socket in Linux's abstract namespace.

namespace clpersona::os {
namespace {

struct MailboxAddress {
  explicit MailboxAddress(const std::string& address) {
    // The prefix means that no value of `address` can name another program's socket.
    const std::size_t length =
        ("clpersona-" + address).copy(name.sun_path + 1, sizeof name.sun_path - 1);
    size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length);
  }

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&name); }

  sockaddr_un name{.sun_family = AF_UNIX};
  socklen_t size = 0;
};

Descriptor mailbox_socket() {
  return above_child_descriptors(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

}  // namespace

struct Mailbox::Handle {
  Descriptor socket = mailbox_socket();
};

Mailbox::Mailbox() : handle_(std::make_unique<Handle>()) {
  std::random_device random;
  address_ = format("{:08x}{:08x}", random(), random());
  const MailboxAddress bound(address_);
  if (!handle_->socket.is_open() ||
      ::bind(handle_->socket.number(), bound.get(), bound.size) != 0) {
    fail("cannot create a local socket: {}", error_text());
  }
}

Mailbox::~Mailbox() = default;

std::optional<std::string> Mailbox::receive() const {
  constexpr std::size_t max_message_size = 1024;
  std::string message(max_message_size, '\0');
  const ssize_t size = ::recv(handle_->socket.number(), message.data(), message.size(), 0);
  if (size < 0) return std::nullopt;
  return message.substr(0, static_cast<std::size_t>(size));
}

bool send_to_mailbox(const std::string& address, std::string_view message) {
  const CancellationGuard guard;
  const MailboxAddress target(address);
  const Descriptor socket = mailbox_socket();
  return ::sendto(socket.number(), message.data(), message.size(), MSG_NOSIGNAL, target.get(),
                  target.size) >= 0 ||
         errno == EAGAIN;
}

}  // namespace clpersona::os
