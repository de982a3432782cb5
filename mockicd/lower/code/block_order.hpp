#pragma once

#include <cstdint>
#include <vector>

namespace clpersona::mockicd::lower {

struct OrderedBlock {
  std::uint32_t block;
  /// An added block that ends the loop which starts at `block`, and only jumps there.
  bool is_latch = false;
};

/// Orders the blocks that block 0 reaches as code::Function::blocks requires, once each edge that
/// goes backwards leads to its target's latch, if that has one. Loops may have several entries.
std::vector<OrderedBlock> order_blocks(const std::vector<std::vector<std::uint32_t>>& successors);

}  // namespace clpersona::mockicd::lower
