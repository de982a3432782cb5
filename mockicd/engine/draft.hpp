#pragma once

// A kernel during translation: its blocks are in no order, and its registers have no slots.

#include "mockicd/engine/kernel.hpp"

namespace clpersona::mockicd::engine {

struct Draft {
  struct Register {
    enum class Kind : std::uint8_t {
      computed,  ///< by one step
      assigned,  ///< by moves
      state,     ///< by moves, after it starts as 0
      literal,   ///< holds `value`
      field,     ///< holds fields[value]
    };

    Kind kind = Kind::computed;
    bool is_wide = false;
    std::uint64_t value = 0;
    bool is_polled = false;  ///< derived from an atomic or volatile read
  };

  struct Operation {
    Step step;                         ///< without its slots
    std::uint32_t first_register = 0;  ///< in `step_registers`, with the results first
    bool is_pure = false;
  };

  struct Edge {
    std::uint64_t selected_by = 0;
    std::uint32_t block = 0;
    std::vector<Operation> moves;
  };

  struct Block {
    std::array<std::uint32_t, 3> position{};  ///< sorts the blocks
    std::vector<Operation> operations;
    std::vector<Edge> edges;
    std::optional<std::uint32_t> selector;  ///< at a barrier, its flags
    std::optional<code::Location> barrier;
    bool gathers_sub_groups = false;
  };

  std::vector<Register> registers;
  std::vector<std::uint32_t> step_registers;
  std::vector<Block> blocks;
  std::uint32_t entry = 0;
  std::vector<code::Field> fields;
};

/// Orders the blocks, leaves out unused steps and gives the registers their slots.
void lay_out(Draft draft, Kernel& kernel);

}  // namespace clpersona::mockicd::engine
