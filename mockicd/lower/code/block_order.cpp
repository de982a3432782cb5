// Loops are strongly connected components, found with Kosaraju's algorithm. Without the edges to
// its first block, a loop falls into the loops that it contains.

#include "mockicd/lower/code/block_order.hpp"

#include <algorithm>

namespace clpersona::mockicd::lower {
namespace {

using Blocks = std::vector<std::uint32_t>;

Blocks reverse_postorder(const std::vector<Blocks>& successors) {
  Blocks order;
  std::vector<bool> is_seen(successors.size());
  // Visiting the last successor first keeps the two sides of an `if` in the source's order.
  std::vector<std::pair<std::uint32_t, std::size_t>> path{{0, successors[0].size()}};
  is_seen[0] = true;
  while (!path.empty()) {
    auto& [block, left] = path.back();
    if (left == 0) {
      order.push_back(block);
      path.pop_back();
    } else if (const std::uint32_t next = successors[block][--left]; !is_seen[next]) {
      is_seen[next] = true;
      path.emplace_back(next, successors[next].size());
    }
  }
  std::ranges::reverse(order);
  return order;
}

class Orderer {
 public:
  explicit Orderer(const std::vector<Blocks>& successors)
      : predecessors_(successors.size()), ranks_(successors.size()), depths_(successors.size()) {
    const Blocks blocks = reverse_postorder(successors);
    for (std::uint32_t rank = 0; rank < blocks.size(); ++rank) {
      ranks_[blocks[rank]] = rank;
      for (const std::uint32_t next : successors[blocks[rank]]) {
        predecessors_[next].push_back(blocks[rank]);
      }
    }
    place(blocks, 0);
  }

  std::vector<OrderedBlock> order;

 private:
  static constexpr std::uint32_t placed = UINT32_MAX;

  void place(const Blocks& blocks, std::uint32_t depth) {
    for (const std::uint32_t first : blocks) {
      if (depths_[first] != depth) continue;
      const Blocks loop = take_component(first, depth);
      Blocks repeating = predecessors_[first];
      std::erase_if(repeating, [&](std::uint32_t from) { return depths_[from] != depth + 1; });
      order.push_back({first});
      depths_[first] = placed;
      place(loop, depth + 1);
      if (repeating.empty()) continue;
      // A block can end only one loop. Lanes that left the inner one would not wait for the others.
      const OrderedBlock last = order.back();
      const auto is_last = [&](std::uint32_t from) { return !last.is_latch && from == last.block; };
      if (last_loop_end_ == order.size() || !std::ranges::all_of(repeating, is_last)) {
        order.push_back({first, true});
      }
      last_loop_end_ = order.size();
    }
  }

  /// The blocks at this depth that reach `first`, in reverse postorder. They move one level deeper.
  Blocks take_component(std::uint32_t first, std::uint32_t depth) {
    Blocks component{first};
    ++depths_[first];
    for (std::size_t done = 0; done < component.size(); ++done) {
      for (const std::uint32_t from : predecessors_[component[done]]) {
        if (depths_[from] != depth) continue;
        ++depths_[from];
        component.push_back(from);
      }
    }
    std::ranges::sort(component, {}, [&](std::uint32_t block) { return ranks_[block]; });
    return component;
  }

  std::vector<Blocks> predecessors_;
  Blocks ranks_;
  Blocks depths_;
  std::size_t last_loop_end_ = 0;  ///< in `order`
};

}  // namespace

std::vector<OrderedBlock> order_blocks(const std::vector<Blocks>& successors) {
  return Orderer(successors).order;
}

}  // namespace clpersona::mockicd::lower
