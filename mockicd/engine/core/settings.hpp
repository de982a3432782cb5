#pragma once

#include "mockicd/engine/core/open_results.hpp"

namespace clpersona::mockicd::engine {

/// The device and the mode for which a kernel is translated.
struct Settings {
  std::uint32_t pointer_size = 8;
  /// Lanes do not keep step, and races, divergent barriers and unwritten local memory are told.
  bool is_strict = false;
  OpenResults open_results;
  /// The default mode of float arithmetic, of conversions to float, and of vstore_half.
  bool rounds_floats_toward_zero = false;
};

}  // namespace clpersona::mockicd::engine
