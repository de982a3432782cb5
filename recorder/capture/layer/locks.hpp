#pragma once

// The layer's locks. None is held across a call to the driver or to the application, so whoever
// holds one is about to release it. They survive a fork, and an exit() from a signal handler.

#include <cstdint>

#include "support/os/shields.hpp"

namespace clpersona::recorder::layer {

/// A thread that holds one of these may take only those after it.
enum class Guarded : std::uint8_t { finishing_launch, files, tables };

class Lock {
 public:
  explicit Lock(Guarded guarded);
  ~Lock();

 private:
  os::SignalShield shield_;
  Guarded guarded_;
};

}  // namespace clpersona::recorder::layer
