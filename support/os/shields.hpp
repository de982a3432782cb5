#pragma once

// Scopes that keep the application's signals and output away from our own work.

#include <array>
#include <cstdint>

namespace clpersona::os {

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
