#pragma once

#include <vector>

#include "mockicd/core/device.hpp"

namespace clpersona::mockicd {

/// A profile being replayed. It is never destroyed: applications keep device handles indefinitely.
class Machine {
 public:
  Machine(persona::Profile recorded, bool is_strict);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// By its number among the devices of all platforms, from 0. Null past the last.
  Device* device(std::size_t number) const;
  /// That of the device, or of its root.
  std::size_t number_of(const Device& own) const;

  const persona::Profile profile;
  /// Follow the specification exactly, with the least helpful timing and memory contents it allows.
  const bool strict;
  std::vector<Ref<Platform>> platforms;
};

/// The machine that applications see: at first that of CLPERSONA_PROFILE and CLPERSONA_STRICT.
/// With no profile, or a bad one, it has no platform.
Machine& current_machine();
void set_current_machine(Machine& machine);

}  // namespace clpersona::mockicd
