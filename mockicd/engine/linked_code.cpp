#include "mockicd/engine/linked_code.hpp"

#include "mockicd/engine/core/addresses.hpp"
#include "mockicd/engine/core/batch.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::engine {
namespace {

using code::Linkage;

bool has_program_scope(const code::Variable& variable) {
  return variable.space != Space::local && variable.space != Space::private_memory &&
         variable.linkage != Linkage::declared;
}

template <class Symbols, class Item>
void add_export(Symbols& exports, std::size_t module, const Item& item) {
  if (item.linkage < Linkage::weak) return;
  auto& definition = exports[item.symbol];
  if (definition.item == nullptr || definition.item->linkage < item.linkage) {
    definition = {module, &item};
  }
}

template <class Symbols>
typename Symbols::mapped_type look_up(const Symbols& symbols, std::string_view name) {
  const auto found = symbols.find(name);
  return found != symbols.end() ? found->second : typename Symbols::mapped_type{};
}

}  // namespace

std::string describe(const code::Variable& variable) {
  const char* space = variable.space == Space::local            ? "local"
                      : variable.space == Space::private_memory ? "private"
                      : variable.space == Space::constant       ? "constant"
                                                                : "global";
  return variable.name.empty() ? format("a {} variable", space)
                               : format("the {} variable {}", space, variable.name);
}

LinkedCode::LinkedCode(Modules modules, std::uint32_t pointer_size) : modules_(std::move(modules)) {
  for (std::size_t index = 0; index < modules_.size(); ++index) {
    const code::Module& each = module(index);
    first_files_.push_back(static_cast<std::uint32_t>(files.size()));
    files.insert(files.end(), each.files.begin(), each.files.end());
    auto& internals = internal_functions_.emplace_back();
    for (const code::Function& function : each.functions) {
      if (function.linkage == Linkage::internal) internals[function.symbol] = {index, &function};
      add_export(exported_functions_, index, function);
    }
    for (const code::Variable& variable : each.variables) {
      add_export(exported_variables_, index, variable);
    }
    for (const code::Kernel& kernel : each.kernels)
      kernels_.insert({kernel.name, {index, &kernel}});
  }
  place_variables(pointer_size);
  for (std::size_t index = 0; index < modules_.size(); ++index) {
    for (const code::Variable& variable : module(index).variables) {
      if (has_program_scope(variable)) relocate(index, variable);
    }
  }
}

void LinkedCode::place_variables(std::uint32_t pointer_size) {
  constexpr std::uint64_t host_alignment = 16;
  AddressWindow window = AddressWindow::for_program_variables(pointer_size);
  std::vector<std::pair<const code::Variable*, std::uint64_t>> offsets;
  std::uint64_t total = 0;
  for (const auto& each : modules_) {
    for (const code::Variable& variable : each->variables) {
      if (!has_program_scope(variable)) continue;
      const bool is_constant = variable.space == Space::constant;
      indices_[&variable] = static_cast<std::uint32_t>(regions.size());
      regions.push_back(
          {.address = window.take(variable.size, variable.alignment),
           .size = variable.size,
           .space = is_constant ? Space::constant : Space::global,
           .is_writable = !is_constant,
           .name = *names_.emplace_back(std::make_unique<std::string>(describe(variable)))});
      offsets.emplace_back(&variable, total);
      total += round_up(variable.size, host_alignment);
    }
  }
  std::byte* start = storage_.emplace(total).data();
  for (const auto& [variable, offset] : offsets) {
    regions[region_of(*variable)].host = start + offset;
    std::memcpy(start + offset, variable->bytes.data(), variable->bytes.size());
  }
}

void LinkedCode::relocate(std::size_t module, const code::Variable& variable) {
  for (const code::Relocation& relocation : variable.relocations) {
    const code::Variable* target = find_variable(module, relocation.variable).item;
    // An access through a pointer to what does not exist is told as one through a null pointer.
    if (target == nullptr || !has_program_scope(*target)) continue;
    std::byte* place = regions[region_of(variable)].host + relocation.offset;
    std::uint64_t address = 0;
    const std::size_t size = std::min<std::size_t>(relocation.size, sizeof address);
    std::memcpy(&address, place, size);
    address += regions[region_of(*target)].address;
    std::memcpy(place, &address, size);
  }
}

InModule<code::Kernel> LinkedCode::find_kernel(std::string_view name) const {
  return look_up(kernels_, name);
}

InModule<code::Function> LinkedCode::find_function(std::size_t module,
                                                   std::string_view symbol) const {
  if (symbol.empty()) return {};
  const auto internal = look_up(internal_functions_[module], symbol);
  return internal.item != nullptr ? internal : look_up(exported_functions_, symbol);
}

InModule<code::Variable> LinkedCode::find_variable(std::size_t module, std::size_t index) const {
  const code::Variable& variable = modules_[module]->variables[index];
  if (variable.linkage == Linkage::internal) return {module, &variable};
  return look_up(exported_variables_, variable.symbol);
}

}  // namespace clpersona::mockicd::engine
