#pragma once

// A mixture of two machines can fail in a way that neither would. Such a run says nothing about the
// failure that is to be explained.

#include "tools/run/verdict.hpp"

namespace clpersona::tools {

enum class Resemblance : std::uint8_t {
  none,     ///< it passes, or fails for a reason of its own
  similar,  ///< it ends differently, and nothing says that the reason is another
  same,
};

/// How much a run resembles `bad`, given that `good` passed.
Resemblance resemblance(const Verdict& run, const Verdict& good, const Verdict& bad);

}  // namespace clpersona::tools
