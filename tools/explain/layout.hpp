#pragma once

// The platforms and devices of both machines, paired, and the steps from one arrangement to the
// other. What only the failing machine has is made from a copy of its nearest relative.

#include <set>

#include "tools/explain/difference.hpp"
#include "tools/report/pairing.hpp"

namespace clpersona::tools {

class Layout {
 public:
  /// The devices that the two runs used, counted through all platforms, are paired with each other.
  /// The profiles must outlive it.
  Layout(const persona::Profile& good, const persona::Profile& bad,
         const std::set<std::size_t>& used_by_good, const std::set<std::size_t>& used_by_bad);

  /// Each adds or removes a platform or a device, or changes an order.
  const Differences& steps() const { return steps_; }

  struct Arrangement {
    std::vector<std::string> assignments;
    /// In the order of the arranged machine.
    std::vector<Owner> platforms;
    std::vector<Owner> devices;

    /// The number that an edit gives it, if the machine has it.
    std::optional<std::size_t> number_of(const Owner& owner) const;
  };
  /// It ignores an index that is not a step's.
  Arrangement arrange(const Choice& steps) const;

  /// One difference for each list of platforms or devices that the steps change, under the name
  /// of its edit.
  Differences changed_lists(const Choice& steps) const;

  // For what only the failing machine has, these are what it is copied from.
  const persona::Platform& good_platform(const Owner& owner) const;
  const persona::Device& good_device(const Owner& owner) const;
  // For what the failing machine lacks, these are the passing machine's.
  const persona::Platform& bad_platform(const Owner& owner) const;
  const persona::Device& bad_device(const Owner& owner) const;

  /// Whether a run had a context on it. If no run had any, all count as used.
  bool was_used(const Owner& owner) const { return used_.empty() || used_.contains(owner); }

 private:
  struct Slot {
    Pair pair;
    std::size_t source = 0;
    /// The step that adds or removes it. Without one, it is present if its platform is.
    std::optional<std::size_t> step;
    std::string title;
  };
  struct Level {
    std::vector<Slot> slots;
    std::optional<std::size_t> reordering;
    /// With both machines' whole lists.
    Difference lists;

    /// The indexes of the slots that are present, in order.
    std::vector<std::size_t> arranged(const Choice& steps) const;
    /// What these steps do to the list, in words. Empty if none of them is its own.
    std::string changes(const Choice& steps) const;
  };

  template <class Item>
  Level make_level(const std::vector<Item>& good, const std::vector<Item>& bad,
                   const std::vector<Pair>& pairs, const std::string& name);
  void add_devices(const Slot& platform, Pair used);
  void note_used(const std::set<std::size_t>& by_good, const std::set<std::size_t>& by_bad);

  const persona::Profile& good_;
  const persona::Profile& bad_;
  Level platforms_;
  std::vector<Level> devices_;  ///< for each slot of platforms_
  Differences steps_;
  std::set<Owner> used_;
};

}  // namespace clpersona::tools
