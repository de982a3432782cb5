#pragma once

#include <cstdint>
#include <string>

namespace clpersona::mockicd {

/// The launches of all kernels of one name. The journal owns it, and never destroys it.
struct LaunchTally {
  std::string kernel;
  /// A launch may have run before it is counted, so this can be negative for a moment.
  std::int64_t unrun = 0;
  std::uint64_t* count_in_file = nullptr;
};

}  // namespace clpersona::mockicd
