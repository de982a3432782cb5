#pragma once

// The types of OpenCL C, as far as the engine tells them apart.

#include <cstddef>
#include <cstdint>
#include <string>

namespace clpersona::mockicd::engine {

enum class Scalar : std::uint8_t {
  none,  ///< void, or what a pointer to a struct or to an opaque object points to
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f16,
  f32,
  f64,
};

enum class Space : std::uint8_t { none, private_memory, global, constant, local, generic };

constexpr bool is_integer(Scalar scalar) { return scalar >= Scalar::i8 && scalar <= Scalar::u64; }
constexpr bool is_floating(Scalar scalar) { return scalar >= Scalar::f16; }

constexpr bool is_signed(Scalar scalar) {
  return scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 ||
         scalar == Scalar::i64;
}

/// In bytes, in memory.
constexpr std::size_t size_of(Scalar scalar) {
  constexpr std::uint8_t sizes[] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return sizes[static_cast<std::size_t>(scalar)];
}

constexpr Scalar integer_of_size(std::size_t size, bool with_sign) {
  const int unsigned_type = size == 1 ? 3 : size == 2 ? 5 : size == 4 ? 7 : 9;
  return static_cast<Scalar>(unsigned_type - (with_sign ? 1 : 0));
}

/// A scalar, a vector, or a pointer to either. Images, samplers, events and other opaque objects
/// are pointers to Scalar::none. A sampler's address holds its CLK_ bits.
struct Type {
  bool is_pointer() const { return space != Space::none; }
  Type pointee() const { return {scalar, count}; }

  /// A vector has a register for each component. A pointer has two: its address, which has 64 bits
  /// on every device, and then the index of the region of memory that it was derived from.
  std::size_t register_count() const {
    return is_pointer() ? 2 : scalar == Scalar::none ? 0 : count;
  }
  /// Whether that register has 64 bits. The others have 32, and hold smaller values zero-extended.
  bool is_wide(std::size_t index) const { return is_pointer() ? index == 0 : size_of(scalar) == 8; }

  bool operator==(const Type&) const = default;

  Scalar scalar = Scalar::none;
  std::uint8_t count = 1;
  Space space = Space::none;
};

/// As OpenCL C spells it, such as "global uint4*".
std::string type_name(const Type& type);

}  // namespace clpersona::mockicd::engine
