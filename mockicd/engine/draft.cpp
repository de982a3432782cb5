#include "mockicd/engine/draft.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "mockicd/engine/masking.hpp"

namespace clpersona::mockicd::engine {
namespace {

using RegisterKind = Draft::Register::Kind;

/// A register that only its own block reads shares its slot with others, and all of its lanes may
/// be overwritten. Any other has a slot to itself.
class Layout {
 public:
  Layout(Draft& draft, Kernel& kernel)
      : draft_(draft), kernel_(kernel), uses_(draft.registers.size()) {}

  void run() {
    std::vector<std::uint32_t> order(draft_.blocks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::uint32_t id) { return draft_.blocks[id].position; });
    numbers_.resize(order.size());
    for (std::uint32_t number = 0; number < order.size(); ++number)
      numbers_[order[number]] = number;

    for (const Draft::Block& block : draft_.blocks) {
      for_each_use(block, [&](std::uint32_t id) { ++uses_[id].count; });
    }
    for (auto id = order.rbegin(); id != order.rend(); ++id) remove_unused(draft_.blocks[*id]);
    find_lasting_registers();
    for (const std::uint32_t id : order) add_block(draft_.blocks[id]);
    for (std::size_t index = 0; index < kernel_.steps.size(); ++index) {
      kernel_.steps[index].slots = kernel_.slots.data() + first_slots_[index];
    }
    kernel_.entry = numbers_[draft_.entry];
    // Damaged code may read a narrow register as a wide one.
    ++kernel_.slot_count;
  }

 private:
  struct Use {
    std::uint32_t count = 0;  ///< of the reads that are not laid out yet
    const Draft::Block* defined_in = nullptr;
    bool lasts = false;
    std::optional<Slot> slot;
  };

  std::span<const std::uint32_t> results(const Draft::Operation& operation) const {
    return {draft_.step_registers.data() + operation.first_register, operation.step.result_count};
  }
  std::span<const std::uint32_t> operands(const Draft::Operation& operation) const {
    return {results(operation).data() + operation.step.result_count, operation.step.operand_count};
  }

  template <class Visit>
  void for_each_use(const Draft::Block& block, const Visit& visit) const {
    for (const Draft::Operation& each : block.operations)
      std::ranges::for_each(operands(each), visit);
    for (const Draft::Edge& edge : block.edges) {
      for (const Draft::Operation& move : edge.moves) visit(operands(move).front());
    }
    if (block.selector) visit(*block.selector);
  }

  void remove_unused(Draft::Block& block) {
    const auto is_used = [&](std::uint32_t id) { return uses_[id].count != 0; };
    for (std::size_t index = block.operations.size(); index-- != 0;) {
      Draft::Operation& operation = block.operations[index];
      if (!operation.is_pure || std::ranges::any_of(results(operation), is_used)) continue;
      for (const std::uint32_t id : operands(operation)) --uses_[id].count;
      operation.step.handler = nullptr;
    }
    std::erase_if(block.operations, [](const auto& each) { return each.step.handler == nullptr; });
  }

  void find_lasting_registers() {
    for (std::size_t id = 0; id < uses_.size(); ++id) {
      uses_[id].lasts = draft_.registers[id].kind != RegisterKind::computed;
    }
    for (const Draft::Block& block : draft_.blocks) {
      for (const Draft::Operation& operation : block.operations) {
        for (const std::uint32_t id : results(operation)) uses_[id].defined_in = &block;
      }
      for_each_use(block,
                   [&](std::uint32_t id) { uses_[id].lasts |= uses_[id].defined_in != &block; });
    }
  }

  bool is_wide(std::uint32_t id) const { return draft_.registers[id].is_wide; }

  Slot new_slot(bool wide) {
    return std::exchange(kernel_.slot_count, kernel_.slot_count + (wide ? 2 : 1));
  }

  Slot borrow_slot(bool wide) {
    std::vector<Slot>& free = free_slots_[wide ? 1 : 0];
    if (free.empty()) return new_slot(wide);
    const Slot slot = free.back();
    free.pop_back();
    return slot;
  }

  void return_slot(Place place) { free_slots_[place.is_wide ? 1 : 0].push_back(place.slot); }

  Place place_of(std::uint32_t id) {
    Use& use = uses_[id];
    const Draft::Register& drafted = draft_.registers[id];
    if (use.slot) return {*use.slot, drafted.is_wide};
    use.slot = use.lasts ? new_slot(drafted.is_wide) : borrow_slot(drafted.is_wide);
    const Place place{*use.slot, drafted.is_wide};
    if (drafted.kind == RegisterKind::literal) kernel_.literals.emplace_back(place, drafted.value);
    if (drafted.kind == RegisterKind::state) kernel_.state.push_back(place);
    if (drafted.kind == RegisterKind::field) {
      kernel_.fields.emplace_back(place, draft_.fields[drafted.value]);
    }
    return place;
  }

  void finish_read(std::uint32_t id) {
    if (--uses_[id].count == 0 && !uses_[id].lasts) return_slot(place_of(id));
  }

  /// A step, and where its slots start in the kernel's array.
  using Placed = std::pair<Step, std::size_t>;

  Placed place_step(const Draft::Operation& operation) {
    const Placed placed{operation.step, kernel_.slots.size()};
    for (const std::uint32_t id : results(operation)) kernel_.slots.push_back(place_of(id).slot);
    for (const std::uint32_t id : operands(operation)) kernel_.slots.push_back(place_of(id).slot);
    return placed;
  }

  void release(const Draft::Operation& operation) {
    for (const std::uint32_t id : operands(operation)) finish_read(id);
    for (const std::uint32_t id : results(operation)) {
      if (uses_[id].count == 0 && !uses_[id].lasts) return_slot(place_of(id));
    }
  }

  /// Computes each lasting result into a spare slot, and then moves its active lanes.
  void add_masked(const Draft::Operation& operation, Placed placed, std::vector<Placed>& masked) {
    const auto must_be_masked = [&](std::uint32_t id) {
      return uses_[id].lasts && draft_.registers[id].kind == RegisterKind::computed;
    };
    if (std::ranges::none_of(results(operation), must_be_masked)) return masked.push_back(placed);
    masked.push_back(place_step(operation));
    std::vector<Place> spares;
    for (std::size_t at = masked.back().second; const std::uint32_t id : results(operation)) {
      if (must_be_masked(id)) {
        const Slot spare = spares.emplace_back(Place{borrow_slot(is_wide(id)), is_wide(id)}).slot;
        masked.emplace_back(move_step(is_wide(id)), kernel_.slots.size());
        kernel_.slots.insert(kernel_.slots.end(), {std::exchange(kernel_.slots[at], spare), spare});
      }
      ++at;
    }
    for (const Place& spare : spares) return_slot(spare);
  }

  Range add_steps(const std::vector<Placed>& steps) {
    const auto start = static_cast<std::uint32_t>(kernel_.steps.size());
    for (const auto& [step, first_slot] : steps) {
      kernel_.steps.push_back(step);
      first_slots_.push_back(first_slot);
    }
    return {start, static_cast<std::uint32_t>(kernel_.steps.size())};
  }

  void add_block(const Draft::Block& drafted) {
    std::vector<Placed> steps;
    std::vector<Placed> masked;
    for (const Draft::Operation& operation : drafted.operations) {
      add_masked(operation, steps.emplace_back(place_step(operation)), masked);
      release(operation);
    }
    Kernel::Block block{.steps = add_steps(steps),
                        .ends_in_barrier = drafted.barrier.has_value(),
                        .gathers_sub_groups = drafted.gathers_sub_groups,
                        .barrier_location = drafted.barrier.value_or(code::Location{})};
    block.masked_steps = masked.size() == steps.size() ? block.steps : add_steps(masked);
    block.edges.start = static_cast<std::uint32_t>(kernel_.edges.size());
    for (const Draft::Edge& edge : drafted.edges) {
      steps.clear();
      for (const Draft::Operation& move : edge.moves) {
        steps.push_back(place_step(move));
        release(move);
      }
      kernel_.edges.push_back({edge.selected_by, numbers_[edge.block], add_steps(steps)});
    }
    block.edges.end = static_cast<std::uint32_t>(kernel_.edges.size());
    if (drafted.selector) {
      block.selector = place_of(*drafted.selector);
      block.tests_poll = draft_.registers[*drafted.selector].is_polled;
      finish_read(*drafted.selector);
    }
    kernel_.blocks.push_back(block);
  }

  Draft& draft_;
  Kernel& kernel_;
  std::vector<Use> uses_;
  std::vector<std::uint32_t> numbers_;  ///< of the draft's blocks in the kernel
  std::array<std::vector<Slot>, 2> free_slots_;
  std::vector<std::size_t> first_slots_;
};

}  // namespace

void lay_out(Draft draft, Kernel& kernel) { Layout(draft, kernel).run(); }

}  // namespace clpersona::mockicd::engine
