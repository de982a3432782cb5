#pragma once

// For the command alone: inside an application we install no handler.

#include <atomic>
#include <cstddef>

namespace clpersona::os {

inline constexpr std::size_t max_relayed_children = 256;

/// From now on, Ctrl-C and its kin end our children and not us, so that we can clean up. A child
/// in the foreground gets the signal; one that leads its own group is killed with that group.
void relay_interruptions();

/// For ProcessRequest::signal_target: one slot for each child that runs at the same time.
std::atomic<int>& relay_slot(std::size_t index);

/// The signal that came, or 0.
int interruption();

/// Reaches the children that started after the signal came.
void repeat_interruption();

/// Ends this process by that signal, which is how a shell learns to stop its script.
void end_by_interruption();

}  // namespace clpersona::os
