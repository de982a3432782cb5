#pragma once

#include <map>

#include "mockicd/observe/arguments.hpp"
#include "persona/exchange/fault_rules.hpp"

namespace clpersona::mockicd {

/// Fault rules at work. They count the calls of this process alone.
class Faults {
 public:
  struct Armed {
    persona::FaultRule rule;
    std::uint64_t met = 0;  ///< calls that met its conditions
    std::uint64_t fired = 0;
  };

  void add(std::vector<persona::FaultRule> rules);
  /// Drops the rules, and brings lost devices back.
  void clear();

  const std::vector<Armed>& rules() const { return rules_; }

  /// Throws, or sets Call::delayed, where the call is to fail. `function` is its position among
  /// all_functions().
  void apply(Call& call, std::size_t function, const Arguments& arguments);

 private:
  void fire(Armed& armed, Call& call, const Arguments& arguments);

  std::vector<Armed> rules_;
  std::map<Device*, Rejection> lost_;
};

}  // namespace clpersona::mockicd
