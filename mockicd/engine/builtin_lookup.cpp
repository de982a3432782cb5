#include "mockicd/engine/builtin_lookup.hpp"

#include <unordered_map>

namespace clpersona::mockicd::engine {

#define TABLE(name) BuiltinTable name();
#include "mockicd/engine/builtin_tables.def"
#undef TABLE

namespace {

struct Rows {
  Rows() {
    for (const BuiltinTable table : {
#define TABLE(name) name(),
#include "mockicd/engine/builtin_tables.def"
#undef TABLE
         }) {
      for (const auto& [name, expand] : table) {
        if (name.ends_with("_*") || name.ends_with(".*")) {
          by_prefix.emplace(name.substr(0, name.size() - 1), expand);
        } else {
          by_name.emplace(name, expand);
        }
      }
    }
  }

  std::unordered_map<std::string_view, Expand> by_name;
  std::unordered_map<std::string_view, Expand> by_prefix;
};

}  // namespace

Expand find_builtin(std::string_view name) {
  // Never destroyed, because a kernel may still run while the process exits.
  static const Rows& rows = *new Rows;
  for (const std::string_view exact :
       {name, name.substr(0, name.find_last_not_of("0123456789") + 1)}) {
    if (const auto found = rows.by_name.find(exact); found != rows.by_name.end())
      return found->second;
  }
  for (std::size_t end = 0; (end = name.find_last_of("_.")) != std::string_view::npos;) {
    const auto found = rows.by_prefix.find(name.substr(0, end + 1));
    if (found != rows.by_prefix.end()) return found->second;
    name = name.substr(0, end);
  }
  return nullptr;
}

}  // namespace clpersona::mockicd::engine
