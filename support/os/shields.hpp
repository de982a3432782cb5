#pragma once

// Scopes that keep the application's signals, cancellations and output away from our own work.

#include <array>
#include <cstdint>

namespace clpersona::os {

/// A request to cancel this thread takes effect only after the scope.
class CancellationShield {
 public:
  CancellationShield();
  CancellationShield(const CancellationShield&) = delete;
  CancellationShield& operator=(const CancellationShield&) = delete;
  ~CancellationShield();

 private:
  int earlier_state_ = 0;
};

/// This thread runs no signal handler until the scope ends, unless it crashes. A handler that
/// calls exit() therefore finds no lock held that was taken within the scope.
class SignalShield {
 public:
  SignalShield();
  SignalShield(const SignalShield&) = delete;
  SignalShield& operator=(const SignalShield&) = delete;
  ~SignalShield();

 private:
  std::array<std::uint64_t, 16> earlier_mask_{};
};

/// Within a SignalShield, drops the signal of a write that exceeded the limit on a file's size.
void discard_file_size_signal();

/// Occupies those standard descriptors that are closed, so that no file of ours gets such a number
/// and receives what another thread prints. Reading and writing them still fails.
class StandardDescriptorShield {
 public:
  StandardDescriptorShield();
  StandardDescriptorShield(const StandardDescriptorShield&) = delete;
  StandardDescriptorShield& operator=(const StandardDescriptorShield&) = delete;
  ~StandardDescriptorShield();

 private:
  std::array<bool, 3> is_occupied_{};
};

}  // namespace clpersona::os
