#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "mockicd/compiler/cache.hpp"
#include "mockicd/compiler/target.hpp"
#include "mockicd/core/runtime.hpp"

namespace clpersona::mockicd {

/// The units that this process compiled last. It saves even the look-up in the disk cache.
class UnitCache final : public RuntimePart {
 public:
  static constexpr Id id = Id::unit_cache;
  /// The target, a hash of the source, and the options.
  using Key = std::tuple<const compiler::Target*, std::string, std::string>;

  std::shared_ptr<const compiler::Unit> find(const Key& key) const {
    const auto found = units_.find(key);
    return found != units_.end() ? found->second : nullptr;
  }

  void add(Key key, const std::shared_ptr<const compiler::Unit>& unit) {
    if (!compiler::is_self_contained(*unit) || !unit->input.headers.empty()) return;
    if (units_.size() == capacity) units_.clear();
    units_[std::move(key)] = unit;
  }

 private:
  static constexpr std::size_t capacity = 64;

  std::map<Key, std::shared_ptr<const compiler::Unit>> units_;
};

}  // namespace clpersona::mockicd
