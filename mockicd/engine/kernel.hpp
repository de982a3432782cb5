#pragma once

// A kernel that is translated into steps. It does not change, so launches can share it.

#include <memory>

#include "mockicd/engine/core/addresses.hpp"
#include "mockicd/engine/core/step.hpp"

namespace clpersona::mockicd::engine {

/// A part of one of Kernel's arrays.
struct Range {
  std::uint32_t start = 0;
  std::uint32_t end = 0;
};

/// A register's place in a batch. A wide one takes two slots.
struct Place {
  Slot slot = 0;
  bool is_wide = false;
};

/// A local or private variable.
struct KernelVariable {
  std::string name;
  Space space = Space::none;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

/// What a kernel does that determines how its work-items are put into batches.
struct KernelNeeds {
  bool gathers_sub_groups = false;
  bool has_volatile_access = false;
  bool compares_and_exchanges = false;
};

struct Kernel {
  struct Edge {
    std::uint64_t selected_by = 0;
    std::uint32_t block = 0;
    Range moves;
  };

  struct Block {
    Range steps;
    /// The same work for when other lanes wait elsewhere, whose registers must stay as they are.
    Range masked_steps;
    Range edges;     ///< none if the lanes end here
    Place selector;  ///< at a barrier, its flags
    bool ends_in_barrier = false;
    bool gathers_sub_groups = false;
    bool tests_poll = false;  ///< its selector is derived from an atomic or volatile read
    code::Location barrier_location;
  };

  std::vector<Step> steps;
  std::vector<Slot> slots;  ///< which the steps point into
  std::vector<Edge> edges;
  /// The lanes at the earliest block run first. A function is before those that call it.
  std::vector<Block> blocks;
  std::uint32_t entry = 0;
  std::uint32_t slot_count = 0;

  std::vector<std::pair<Place, std::uint64_t>> literals;
  std::vector<std::pair<Place, code::Field>> fields;
  std::vector<Place> state;  ///< see Emitter::read_state()

  /// Their regions follow those of the program-scope variables.
  std::vector<KernelVariable> variables;
  AddressWindow local_window = AddressWindow::for_local_memory();
  AddressWindow private_window = AddressWindow::for_private_memory();

  KernelNeeds needs;
  std::vector<std::shared_ptr<const void>> step_data;
};

}  // namespace clpersona::mockicd::engine
