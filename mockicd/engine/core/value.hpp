#pragma once

// Values and calls during translation. Code may be damaged, so everything here checks its indices,
// and throws Unmodelled for a call that does not have the expected shape.

#include <span>

#include "mockicd/engine/core/batch.hpp"

namespace clpersona::mockicd::engine {

class Emitter;

/// Throws Unmodelled unless a call has the types that its built-in function needs.
void require(bool is_supported);

struct Value {
  /// A vector of these scalars, or the concatenation of a struct's members.
  static Value of(std::span<const Value> parts);

  /// A vector's component, or the scalar itself for any index.
  Value operator[](std::size_t index) const;
  /// The same registers, as another type with the same width: a float's bits, or an int as a uint.
  Value as(Scalar scalar) const;
  /// A pointer's address, as a ulong.
  Value address() const;
  /// The same pointer, to another type.
  Value pointing_to(Type pointee) const;

  Scalar scalar() const { return type.scalar; }
  std::size_t count() const { return type.count; }

  Type type;  ///< the default is void
  std::vector<std::uint32_t> registers;
};

struct Call {
  const Value& operator[](std::size_t index) const;
  /// Requires that this argument is a pointer.
  const Value& pointer(std::size_t index) const;
  std::size_t size() const { return arguments.size(); }

  std::string_view name;
  /// The sign of an integer is unknown, except for operators. The first member of a struct.
  Type result;
  std::vector<Value> arguments;
  const code::Callee* callee = nullptr;  ///< null for a call that another built-in function makes
};

/// Emits the steps of a call, and returns its value: any registers, of the right number and widths.
using Expand = Value (*)(Emitter& emit, const Call& call);

/// A row of a table of built-in functions.
struct Builtin {
  /// One that ends in "_*" or ".*" stands for all that start so. The longest match wins.
  std::string_view name;
  Expand expand;
};

using BuiltinTable = std::span<const Builtin>;

/// Calls `visit(T{})` with the one of the types that is `scalar`.
template <class... Types, class Visit>
Value with_type(Scalar scalar, const Visit& visit) {
  Value result;
  require(((scalar == scalar_of<Types> && (result = visit(Types{}), true)) || ...));
  return result;
}

template <class Visit>
Value with_integer(Scalar scalar, const Visit& visit) {
  return with_type<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                   std::uint32_t, std::int64_t, std::uint64_t>(scalar, visit);
}

/// For an operation on bits: the unsigned integer of the same size as any scalar.
template <class Visit>
Value with_bits(Scalar scalar, const Visit& visit) {
  require(scalar != Scalar::none);
  return with_type<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
      integer_of_size(size_of(scalar), false), visit);
}

template <class Visit>
Value with_floating(Scalar scalar, const Visit& visit) {
  return with_type<Half, float, double>(scalar, visit);
}

}  // namespace clpersona::mockicd::engine
