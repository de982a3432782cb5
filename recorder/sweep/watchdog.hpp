#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "persona/model/answers.hpp"
#include "recorder/common/settings.hpp"
#include "support/os/workers.hpp"

namespace clpersona::recorder {

/// The steps in which earlier workers crashed or hung, by number.
using LostSteps = std::map<std::uint64_t, persona::DriverFailure>;

/// Runs a worker's calls into the driver as numbered steps with a time limit. After a crash or a
/// hang, the next worker takes the same steps in the same order, and skips those that were lost.
class Watchdog {
 public:
  Watchdog(os::WorkerLink& link, const Settings& settings, const LostSteps& lost)
      : link_(link), settings_(settings), lost_(lost) {}

  /// Returns DriverFailure::none if the calls were made, or else how they ended an earlier worker.
  template <class Calls>
  persona::DriverFailure guard(const Calls& calls, TimeLimit limit = TimeLimit::normal) {
    if (const auto lost = lost_.find(++step_); lost != lost_.end()) return lost->second;
    link_.begin_step(step_, settings_.duration(limit));
    calls();
    return persona::DriverFailure::none;
  }

  void show_progress(std::string_view activity) { link_.show_progress(activity); }

 private:
  os::WorkerLink& link_;
  const Settings& settings_;
  const LostSteps& lost_;
  std::uint64_t step_ = 0;
};

}  // namespace clpersona::recorder
