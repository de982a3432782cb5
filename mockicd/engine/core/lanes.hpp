#pragma once

// How a value is held in one lane of a register, and sets of lanes.

#include <array>
#include <type_traits>

#include "mockicd/engine/code/type.hpp"
#include "mockicd/engine/core/half.hpp"

namespace clpersona::mockicd::engine {

/// The most work-items that run in step, and so the widest sub-group.
inline constexpr std::uint32_t max_lanes = 128;
/// A register has a multiple of this many lanes.
inline constexpr std::uint32_t chunk_lanes = 16;

/// Returns a register's width in a form that tells the compiler that a loop has no remainder.
constexpr std::size_t in_whole_chunks(std::size_t width) {
  return width / chunk_lanes * chunk_lanes;
}

/// One lane of a register that holds a T.
template <class T>
using Word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

/// The unsigned integer that is as large as T.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                std::conditional_t<sizeof(T) == 2, std::uint16_t, Word<T>>>;

template <class T>
T from_word(Word<T> word) {
  if constexpr (std::is_same_v<T, bool>) {
    return word != 0;
  } else {
    return std::bit_cast<T>(static_cast<Bits<T>>(word));
  }
}

template <class T>
Word<T> to_word(T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? 1U : 0U;
  } else {
    return std::bit_cast<Bits<T>>(value);
  }
}

template <class T>
inline constexpr Scalar scalar_of = std::is_same_v<T, bool>    ? Scalar::boolean
                                    : std::is_same_v<T, Half>  ? Scalar::f16
                                    : std::is_same_v<T, float> ? Scalar::f32
                                    : std::is_same_v<T, double>
                                        ? Scalar::f64
                                        : integer_of_size(sizeof(T), std::is_signed_v<T>);

/// A set of lanes. Iterating gives them in ascending order.
struct Mask {
  class Iterator;

  /// The lanes from 0 to `count` - 1.
  static Mask first(std::uint32_t count) {
    const auto ones = [](std::uint32_t bits) { return bits >= 64 ? ~0ULL : (1ULL << bits) - 1; };
    return {{ones(count), count > 64 ? ones(count - 64) : 0}};
  }
  static Mask range(std::uint32_t start, std::uint32_t end) { return first(end) - first(start); }

  bool empty() const { return (words[0] | words[1]) == 0; }
  bool has(std::uint32_t lane) const { return (words[lane / 64] >> lane % 64 & 1) != 0; }
  std::uint32_t count() const { return std::popcount(words[0]) + std::popcount(words[1]); }
  /// max_lanes if it is empty.
  std::uint32_t lowest() const {
    return words[0] != 0 ? std::countr_zero(words[0]) : 64 + std::countr_zero(words[1]);
  }
  /// It must not be empty.
  std::uint32_t highest() const {
    return words[1] != 0 ? 127 - std::countl_zero(words[1]) : 63 - std::countl_zero(words[0]);
  }
  /// The bits of the chunk that starts at this lane.
  std::uint32_t chunk(std::uint32_t start) const {
    return words[start / 64] >> start % 64 & 0xFFFF;
  }

  Mask operator&(const Mask& other) const {
    return {{words[0] & other.words[0], words[1] & other.words[1]}};
  }
  Mask operator|(const Mask& other) const {
    return {{words[0] | other.words[0], words[1] | other.words[1]}};
  }
  Mask operator-(const Mask& other) const {
    return {{words[0] & ~other.words[0], words[1] & ~other.words[1]}};
  }
  bool operator==(const Mask& other) const {
    return ((words[0] ^ other.words[0]) | (words[1] ^ other.words[1])) == 0;
  }

  Iterator begin() const;
  Iterator end() const;

  std::array<std::uint64_t, 2> words{};
};

class Mask::Iterator {
 public:
  explicit Iterator(const Mask& rest) : low_(rest.words[0]), high_(rest.words[1]) {}

  std::uint32_t operator*() const { return Mask{{low_, high_}}.lowest(); }
  void operator++() {
    if (low_ != 0) {
      low_ &= low_ - 1;
    } else {
      high_ &= high_ - 1;
    }
  }
  bool operator!=(const Iterator& /*end*/) const { return (low_ | high_) != 0; }

 private:
  std::uint64_t low_;
  std::uint64_t high_;
};

inline Mask::Iterator Mask::begin() const { return Iterator(*this); }
inline Mask::Iterator Mask::end() const { return Iterator({}); }

}  // namespace clpersona::mockicd::engine
