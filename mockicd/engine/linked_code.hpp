#pragma once

// Resolves symbols between modules, and holds the program-scope variables.

#include <memory>
#include <unordered_map>

#include "mockicd/engine/code/code.hpp"
#include "mockicd/engine/core/pages.hpp"
#include "mockicd/engine/core/region.hpp"

namespace clpersona::mockicd::engine {

template <class Item>
struct InModule {
  std::size_t module = 0;
  const Item* item = nullptr;
};

class LinkedCode {
 public:
  using Modules = std::vector<std::shared_ptr<const code::Module>>;

  /// Throws Unmodelled.
  LinkedCode(Modules modules, std::uint32_t pointer_size);

  const code::Module& module(std::size_t index) const { return *modules_[index]; }

  // In these, `item` is null if there is no definition.
  InModule<code::Kernel> find_kernel(std::string_view name) const;
  InModule<code::Function> find_function(std::size_t module, std::string_view symbol) const;
  InModule<code::Variable> find_variable(std::size_t module, std::size_t index) const;

  /// Of a global or constant variable: its index in `regions`.
  std::uint32_t region_of(const code::Variable& variable) const { return indices_.at(&variable); }

  /// The same place, with its file as an index into `files`.
  code::Location locate(std::size_t module, code::Location location) const {
    return {first_files_[module] + location.file, location.line};
  }

  std::vector<Region> regions{1};  ///< the first is no_region
  std::vector<std::string> files;

 private:
  template <class Item>
  using Symbols = std::unordered_map<std::string_view, InModule<Item>>;

  void place_variables(std::uint32_t pointer_size);
  void relocate(std::size_t module, const code::Variable& variable);

  const Modules modules_;
  std::vector<std::uint32_t> first_files_;
  Symbols<code::Kernel> kernels_;
  Symbols<code::Function> exported_functions_;
  Symbols<code::Variable> exported_variables_;
  std::vector<Symbols<code::Function>> internal_functions_;
  std::unordered_map<const code::Variable*, std::uint32_t> indices_;
  std::vector<std::unique_ptr<std::string>> names_;
  std::optional<Pages> storage_;
};

/// For findings, such as "the local variable tile".
std::string describe(const code::Variable& variable);

}  // namespace clpersona::mockicd::engine
