#pragma once

// Conversions with a rounding mode, which convert_* and vstore_half share.

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {

enum class Rounding : std::uint8_t { nearest_even, toward_zero, upward, downward };

/// Removes a suffix such as "_rte" from a function's name, and returns its mode.
std::optional<Rounding> take_rounding(std::string_view& name);

/// The device's mode for computing with this type, where a function's name gives none.
inline Rounding default_rounding(const Emitter& emit, Scalar scalar) {
  const bool truncates = scalar == Scalar::f32 && emit.settings.rounds_floats_toward_zero;
  return truncates ? Rounding::toward_zero : Rounding::nearest_even;
}

/// Converts any number to half, float or double.
Value round_to_floating(Emitter& emit, const Value& value, Scalar to, Rounding rounding);

}  // namespace clpersona::mockicd::engine
