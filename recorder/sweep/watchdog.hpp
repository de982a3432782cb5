#pragma once

#include <map>

#include "persona/model/answers.hpp"
#include "recorder/record.hpp"
#include "support/os/workers.hpp"

namespace clpersona::recorder {

/// The steps that earlier workers did not survive.
using LostSteps = std::map<std::uint64_t, persona::Loss>;

/// Numbers a worker's calls into the driver. The next worker makes the same calls in the same
/// order, and leaves out those that were lost.
class Steps {
 public:
  enum class Pace : std::uint8_t { quick, slow };

  Steps(os::WorkerLink& link, const Settings& settings, const LostSteps& lost)
      : link_(link), settings_(settings), lost_(lost) {}

  template <class Work>
  persona::Loss attempt(const Work& work, Pace pace = Pace::quick) {
    if (const auto lost = lost_.find(++count_); lost != lost_.end()) return lost->second;
    link_.begin(count_, pace == Pace::slow ? settings_.long_time_limit() : settings_.time_limit);
    work();
    return persona::Loss::none;
  }

  void describe(std::string_view activity) { link_.describe(activity); }

 private:
  os::WorkerLink& link_;
  const Settings& settings_;
  const LostSteps& lost_;
  std::uint64_t count_ = 0;
};

}  // namespace clpersona::recorder
