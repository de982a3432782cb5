#include "support/os/interruption.hpp"

#include <sys/resource.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace clpersona::os {
namespace {

std::array<std::atomic<int>, max_relayed_children> relay_slots;
std::atomic<int> received_signal;

void relay(int number, bool foreground_was_signalled) {
  for (const std::atomic<int>& slot : relay_slots) {
    const int target = slot;
    if (target < 0) ::kill(target, SIGKILL);
    if (target > 0 && !foreground_was_signalled) ::kill(target, number);
  }
}

void on_interruption(int number, siginfo_t* sender, void* /*context*/) {
  const int saved = errno;
  received_signal = number;
  // A signal from the keyboard has already reached the whole foreground process group.
  relay(number, sender->si_code == SI_KERNEL && number != SIGHUP);
  errno = saved;
}

}  // namespace

void relay_interruptions() {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE}) {
    struct sigaction action {};
    ::sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup; the children inherit that
    action.sa_sigaction = on_interruption;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    ::sigaction(number, &action, nullptr);
  }
}

std::atomic<int>& relay_slot(std::size_t index) { return relay_slots.at(index); }

int interruption() { return received_signal; }

void repeat_interruption() {
  if (received_signal != 0) relay(received_signal, false);
}

void end_by_interruption() {
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
  std::signal(received_signal, SIG_DFL);
  std::raise(received_signal);
}

}  // namespace clpersona::os
