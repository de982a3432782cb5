// The engine has no call stack. A call is a jump that also says where to return to, and a recursive
// function has a copy for each depth.

#include "mockicd/engine/translate.hpp"

#include <deque>
#include <utility>

#include "mockicd/engine/draft_writer.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

using FunctionRef = InModule<code::Function>;
using RegisterKind = Draft::Register::Kind;

constexpr std::uint32_t max_recursion_depth = 64;
constexpr std::uint32_t undefined = UINT32_MAX;

/// Numbers the functions that `root` reaches so that a callee is before its callers, except in a
/// recursive call.
std::unordered_map<const code::Function*, std::uint32_t> rank_functions(const LinkedCode& code,
                                                                        FunctionRef root) {
  std::unordered_map<const code::Function*, std::uint32_t> ranks;
  std::uint32_t next_rank = 0;
  std::vector<std::pair<FunctionRef, bool>> stack{{root, false}};
  while (!stack.empty()) {
    const auto [function, is_leaving] = stack.back();
    stack.pop_back();
    if (is_leaving) ranks[function.item] = next_rank++;
    if (is_leaving || !ranks.emplace(function.item, 0).second) continue;
    stack.emplace_back(function, true);
    for (const code::Block& block : function.item->blocks) {
      for (const code::Instruction& instruction : block.instructions) {
        const FunctionRef callee = code.find_function(
            function.module, code.module(function.module).callees[instruction.callee].symbol);
        if (callee.item != nullptr) stack.emplace_back(callee, false);
      }
    }
  }
  return ranks;
}

std::string feature_of(const code::Callee& callee) {
  if (callee.name == op::unmodelled) return "llvm-instruction";
  return callee.name == op::assembly ? "inline-assembly" : callee.name;
}

std::string describe(const code::Callee& callee) {
  if (callee.name == op::unmodelled) return callee.symbol;
  if (callee.name == op::assembly) return "inline assembly";
  std::string types;
  for (const Type& type : callee.parameters) types += (types.empty() ? "" : ", ") + type_name(type);
  return format("the built-in function {}({})", callee.name, types);
}

class Translator {
 public:
  Translator(const LinkedCode& code, const Settings& settings, Kernel& kernel)
      : code_(code), kernel_(kernel), writer_(settings, kernel) {}

  Draft run(InModule<code::Kernel> source) {
    const FunctionRef root{source.module,
                           &code_.module(source.module).functions[source.item->function]};
    ranks_ = rank_functions(code_, root);
    Copy& first = copy_of(root, 0);
    writer_.draft.entry = first.first_block;
    writer_.draft.fields = source.item->fields;
    require(first.parameters.size() == source.item->fields.size());
    for (std::size_t index = 0; index < first.parameters.size(); ++index) {
      Draft::Register& parameter = writer_.draft.registers[first.parameters[index]];
      parameter = {RegisterKind::field, parameter.is_wide, index};
    }
    // The list grows as calls are found.
    for (std::size_t done = 0; done < copies_.size();) translate_copy(copies_[done++]);
    return std::move(writer_.draft);
  }

 private:
  /// A function at one depth of recursion.
  struct Copy {
    FunctionRef function;
    std::uint32_t depth = 0;
    std::uint32_t first_block = 0;
    std::uint32_t exit_block = 0;  ///< has an edge for each call
    std::uint32_t caller = 0;      ///< the register that selects that edge
    std::vector<std::uint32_t> parameters;
    std::vector<std::uint32_t> results;
    bool returns = false;
  };

  Copy& copy_of(FunctionRef function, std::uint32_t depth) {
    Copy*& known = copies_by_function_[{function.item, depth}];
    if (known != nullptr) return *known;
    Copy& copy = *(known = &copies_.emplace_back(Copy{function, depth}));
    const code::Function& source = *function.item;
    copy.first_block = static_cast<std::uint32_t>(writer_.draft.blocks.size());
    for (std::uint32_t index = 0; index <= source.blocks.size(); ++index) {
      copy.exit_block = writer_.add_block({max_recursion_depth - depth, ranks_.at(&source), index});
    }
    copy.caller = writer_.add_register(RegisterKind::assigned, false);
    writer_.draft.blocks[copy.exit_block].selector = copy.caller;
    copy.parameters = assigned_like(source, source.parameters);
    for (const code::Block& block : source.blocks) {
      if (!block.edges.empty() || (copy.returns && block.returned.size() <= copy.results.size()))
        continue;
      copy.results = assigned_like(source, block.returned);
      copy.returns = true;
    }
    return copy;
  }

  std::vector<std::uint32_t> assigned_like(const code::Function& function,
                                           const std::vector<code::RegisterId>& ids) {
    std::vector<std::uint32_t> made;
    made.reserve(ids.size());
    for (const code::RegisterId id : ids) {
      made.push_back(writer_.add_register(RegisterKind::assigned, function.registers[id].is_wide));
    }
    return made;
  }

  void translate_copy(const Copy& copy) {
    copy_ = &copy;
    const code::Function& function = *copy.function.item;
    registers_.assign(function.registers.size(), undefined);
    define(function.parameters, copy.parameters);
    for (std::uint32_t index = 0; index < function.blocks.size(); ++index) {
      writer_.current_block = copy.first_block + index;
      for (const code::Instruction& instruction : function.blocks[index].instructions) {
        translate_instruction(instruction);
      }
      end_block(function.blocks[index]);
    }
  }

  const code::Register& source_register(code::RegisterId id) const {
    return copy_->function.item->registers[id];
  }

  void define(const std::vector<code::RegisterId>& ids, const std::vector<std::uint32_t>& values) {
    require(ids.size() == values.size());
    for (std::size_t index = 0; index < ids.size(); ++index) {
      const code::Register& source = source_register(ids[index]);
      require(source.kind == code::Register::Kind::computed &&
              source.is_wide == writer_.draft.registers[values[index]].is_wide);
      registers_[ids[index]] = values[index];
    }
  }

  void define_as_zeros(const std::vector<code::RegisterId>& ids) {
    for (const code::RegisterId id : ids) {
      define({id}, {writer_.literal_register(source_register(id).is_wide, 0)});
    }
  }

  std::uint32_t use(code::RegisterId id) {
    using enum code::Register::Kind;
    std::uint32_t& known = registers_[id];
    if (known != undefined) return known;
    const code::Register& source = source_register(id);
    require(source.kind != computed);
    if (source.kind == phi)
      return known = writer_.add_register(RegisterKind::assigned, source.is_wide);
    if (source.kind == literal)
      return known = writer_.literal_register(source.is_wide, source.value);
    const auto [start, index] = place_variable(source.value);
    return known = writer_.literal_register(source.is_wide, source.kind == address ? start : index);
  }

  /// Returns its address and its region.
  std::pair<std::uint64_t, std::uint32_t> place_variable(std::size_t index) {
    const code::Variable* variable = code_.find_variable(copy_->function.module, index).item;
    if (variable == nullptr) return {0, no_region};
    const bool is_local = variable->space == Space::local;
    if (!is_local && variable->space != Space::private_memory) {
      const std::uint32_t region = code_.region_of(*variable);
      return {code_.regions[region].address, region};
    }
    const auto [entry, is_new] =
        variables_.try_emplace({variable, is_local ? 0 : copy_->depth}, kernel_.variables.size());
    if (is_new) {
      AddressWindow& window = is_local ? kernel_.local_window : kernel_.private_window;
      kernel_.variables.push_back({engine::describe(*variable), variable->space,
                                   window.take(variable->size, variable->alignment),
                                   variable->size});
    }
    return {kernel_.variables[entry->second].address,
            static_cast<std::uint32_t>(code_.regions.size() + entry->second)};
  }

  void translate_instruction(const code::Instruction& instruction) {
    const std::size_t module = copy_->function.module;
    const code::Callee& callee = code_.module(module).callees[instruction.callee];
    writer_.location = code_.locate(module, instruction.location);
    std::vector<std::uint32_t> operands;
    operands.reserve(instruction.operands.size());
    for (const code::RegisterId id : instruction.operands) operands.push_back(use(id));
    const FunctionRef function = code_.find_function(module, callee.symbol);
    try {
      if (function.item != nullptr) return call_function(function, operands, instruction.results);
      define(instruction.results, expand_builtin(callee, operands).registers);
    } catch (const Unmodelled& unmodelled) {
      writer_.unmodelled({unmodelled.feature.empty() ? feature_of(callee) : unmodelled.feature,
                          unmodelled.what.empty() ? describe(callee) : unmodelled.what});
      define_as_zeros(instruction.results);
    }
  }

  Value expand_builtin(const code::Callee& callee, const std::vector<std::uint32_t>& operands) {
    Call call{callee.name, callee.results.empty() ? Type{} : callee.results.front(), {}, &callee};
    std::size_t next = 0;
    for (const Type& type : callee.parameters) {
      Value& argument = call.arguments.emplace_back(Value{type});
      require(type.register_count() != 0);
      for (std::size_t index = 0; index < type.register_count(); ++index, ++next) {
        require(next < operands.size() &&
                writer_.draft.registers[operands[next]].is_wide == type.is_wide(index));
        argument.registers.push_back(operands[next]);
      }
    }
    require(next == operands.size());
    return writer_.expand(call);
  }

  /// Null if the registers do not match.
  std::optional<DraftWriter::Moves> pair_up(const std::vector<std::uint32_t>& assigned,
                                            const std::vector<std::uint32_t>& read) const {
    if (assigned.size() != read.size()) return std::nullopt;
    const auto& all = writer_.draft.registers;
    DraftWriter::Moves moves;
    for (std::size_t index = 0; index < read.size(); ++index) {
      if (all[assigned[index]].is_wide != all[read[index]].is_wide) return std::nullopt;
      moves.emplace_back(assigned[index], read[index]);
    }
    return moves;
  }

  void call_function(FunctionRef function, const std::vector<std::uint32_t>& operands,
                     const std::vector<code::RegisterId>& results) {
    const bool is_recursive = ranks_.at(function.item) >= ranks_.at(copy_->function.item);
    const std::uint32_t depth = copy_->depth + (is_recursive ? 1 : 0);
    if (depth > max_recursion_depth) {
      throw Unmodelled{"recursion-depth",
                       format("recursion that is deeper than {} calls", max_recursion_depth)};
    }
    const Copy& callee = copy_of(function, depth);
    const std::vector<std::uint32_t> received = assigned_like(*copy_->function.item, results);
    auto passed = pair_up(callee.parameters, operands);
    const auto returned = callee.returns ? pair_up(received, callee.results) : DraftWriter::Moves{};
    if (!passed || !returned) {
      throw Unmodelled{"mismatched-call", format("a call to {} that does not match its definition",
                                                 function.item->symbol)};
    }
    const std::size_t caller = writer_.draft.blocks[callee.exit_block].edges.size();
    passed->emplace_back(callee.caller, writer_.literal_register(false, caller));
    const std::uint32_t after = writer_.add_following_block();
    writer_.add_edge(std::exchange(writer_.current_block, after), callee.first_block, *passed);
    writer_.add_edge(callee.exit_block, after, *returned, caller);
    define(results, received);
  }

  void end_block(const code::Block& block) {
    const std::uint32_t from = writer_.current_block;
    if (block.edges.empty()) {
      // The kernel's own lanes end at once, so the others need not keep their registers.
      if (copy_ == &copies_.front()) return;
      DraftWriter::Moves moves;
      for (std::size_t index = 0; index < block.returned.size(); ++index) {
        moves.emplace_back(copy_->results[index], use(block.returned[index]));
      }
      return writer_.add_edge(from, copy_->exit_block, moves);
    }
    if (block.edges.size() > 1) writer_.draft.blocks[from].selector = use(block.selector);
    for (const code::Edge& edge : block.edges) {
      DraftWriter::Moves moves;
      for (const code::Move& move : edge.moves) {
        require(source_register(move.phi).kind == code::Register::Kind::phi);
        moves.emplace_back(use(move.phi), use(move.value));
      }
      writer_.add_edge(from, copy_->first_block + edge.block, moves, edge.selected_by);
    }
  }

  const LinkedCode& code_;
  Kernel& kernel_;
  DraftWriter writer_;
  std::unordered_map<const code::Function*, std::uint32_t> ranks_;
  std::deque<Copy> copies_;
  std::map<std::pair<const code::Function*, std::uint32_t>, Copy*> copies_by_function_;
  std::map<std::pair<const code::Variable*, std::uint32_t>, std::size_t> variables_;

  const Copy* copy_ = nullptr;            ///< which is being translated
  std::vector<std::uint32_t> registers_;  ///< the draft's register for each of its function's
};

}  // namespace

std::unique_ptr<const Kernel> translate(const LinkedCode& code, std::string_view name,
                                        const Settings& settings) {
  const InModule<code::Kernel> source = code.find_kernel(name);
  if (source.item == nullptr)
    throw Unmodelled{"missing-kernel", "a kernel that is missing from its lowered code"};
  auto kernel = std::make_unique<Kernel>();
  lay_out(Translator(code, settings, *kernel).run(source), *kernel);
  return kernel;
}

}  // namespace clpersona::mockicd::engine
