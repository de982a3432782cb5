#pragma once

// Ctrl-C and similar signals. Only for the clpersona command: our libraries install no handlers.

#include <atomic>
#include <cstddef>
#include <string>

namespace clpersona::os {

inline constexpr std::size_t max_relayed_children = 256;

/// From now on, such a signal ends our children instead of us, so that we can clean up. A child in
/// the foreground receives the signal. Any other child is killed, with its descendants.
void relay_interruptions();

/// For ProcessRequest::signal_target. Children that run at the same time need different slots.
std::atomic<int>& relay_slot(std::size_t index);

/// From now on, the 64-bit number at this offset of the file counts such signals, so that a child
/// which has mapped the file learns of them without a handler. Nothing happens if it cannot be
/// opened.
void count_interruptions_in(const std::string& path, std::size_t offset);

/// The signal that was received, or 0.
int interruption();

/// Relays the signal again, for children that started after it was received.
void repeat_interruption();

/// Ends this process with the received signal, so that a calling shell stops its script too.
void end_by_interruption();

}  // namespace clpersona::os
