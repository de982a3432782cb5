#include "tools/explain/difference.hpp"

#include "support/format.hpp"

namespace clpersona::tools {

Difference plain_difference(Difference::Kind kind, const std::string& name, FactValue good,
                            FactValue bad) {
  std::string assignment = format("{}={}", name, bad.text);
  return {.kind = kind,
          .name = name,
          .good = std::move(good),
          .bad = std::move(bad),
          .assignments = {std::move(assignment)},
          .words = {name.substr(0, name.find('@'))}};
}

Difference item_difference(Difference::Kind kind, const std::string& list, const std::string& item,
                           bool is_added, std::string good_inferred, std::string bad_inferred) {
  return {.kind = kind,
          .name = list,
          .good = {format("{} {}", is_added ? "without" : "with", item), std::move(good_inferred)},
          .bad = {format("{} {}", is_added ? "with" : "without", item), std::move(bad_inferred)},
          .assignments = {format("{}{}={}", list, is_added ? '+' : '-', item)},
          .words = {item}};
}

}  // namespace clpersona::tools
