#pragma once

#include <optional>

#include "mockicd/core/base/rejection.hpp"

namespace clpersona::mockicd {

class Device;

/// Decides which of several faults a call reports. The mock makes its checks in one order, and each
/// driver in its own. While a ranking is open, a rule that refuses the call is only noted, and the
/// call goes on as if the driver had tolerated it. Nothing may be changed until it is closed.
class CheckRanking {
 public:
  void open() { is_open_ = true; }

  /// Returns false if the rejection is to be thrown at once, because its place is not known.
  bool hold(const Device& device, persona::Rule rule, const persona::Situation& call,
            const persona::Outcome& outcome, const Rejection& rejection);
  /// A driver may accept a call that has no work to do before it makes further checks.
  void note_accepted(const Device& device, persona::Rule rule, const persona::Situation& call);

  bool holds_rejection() const { return rejection_ != nullptr; }

  /// Throws the rejection that the driver would come to first. Returns false if the call has faults
  /// that the driver does not come to, so that it must do no work.
  bool close() {
    is_open_ = false;
    return !rejection_ || settle();
  }
  /// For a call that has ended before close().
  void throw_if_held();

 private:
  static constexpr std::size_t last = SIZE_MAX;

  bool settle();

  bool is_open_ = false;
  std::unique_ptr<Rejection> rejection_;
  std::size_t rejection_place_ = last;
  std::size_t acceptance_place_ = last;
};

}  // namespace clpersona::mockicd
