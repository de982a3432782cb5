#pragma once

#include <cfenv>

namespace clpersona::mockicd::engine {

/// The application may have chosen another rounding mode, traps, or the flushing of denormals.
/// The threads of a launch inherit what is set here.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace clpersona::mockicd::engine
