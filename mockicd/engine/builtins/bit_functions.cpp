// The integer functions that count and move bits, with those of cl_khr_extended_bit_ops.

#include <algorithm>

#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {
namespace {

/// `count(word, unused)` gets a whole lane, and the number of high bits that its type leaves zero.
template <class Count>
Value count_bits(Emitter& emit, const Value& value, Count /*count*/) {
  require(is_integer(value.scalar()));
  const std::size_t size = size_of(value.scalar());
  const auto on_words = [&]<class W>(W) {
    const auto unused = static_cast<int>(8 * (sizeof(W) - size));
    return emit.map([unused](W word) { return static_cast<W>(Count{}(word, unused)); }, value);
  };
  return (size == 8 ? on_words(std::uint64_t{}) : on_words(std::uint32_t{})).as(value.scalar());
}

Value clz(Emitter& emit, const Call& call) {
  return count_bits(emit, call[0],
                    [](auto word, int unused) { return std::countl_zero(word) - unused; });
}

Value ctz(Emitter& emit, const Call& call) {
  return count_bits(emit, call[0], [](auto word, int unused) {
    return std::min(std::countr_zero(word), static_cast<int>(8 * sizeof word) - unused);
  });
}

Value popcount(Emitter& emit, const Call& call) {
  return count_bits(emit, call[0], [](auto word, int) { return std::popcount(word); });
}

Value rotate(Emitter& emit, const Call& call) {
  return emit.apply(op::funnel_shift_left, {call[0], call[0], call[1]});
}

Value bit_reverse(Emitter& emit, const Call& call) {
  return emit.apply(op::reverse_bits, {call[0]});
}

// The result is undefined for a field that does not fit. Here, bits beyond the type are zeros.

std::uint64_t low_bits(std::uint32_t count) { return count < 64 ? (1ULL << count) - 1 : ~0ULL; }

template <class T>
T insert_field(T base, T field, std::uint32_t offset, std::uint32_t count) {
  if (offset >= 64) return base;
  const std::uint64_t mask = low_bits(count) << offset;
  return static_cast<T>((base & ~mask) | (std::uint64_t{field} << offset & mask));
}

template <class T, bool extends_sign>
T extract_field(T base, std::uint32_t offset, std::uint32_t count) {
  if (offset >= 64 || count == 0) return 0;
  const std::uint64_t field = std::uint64_t{base} >> offset & low_bits(count);
  const bool is_negative = extends_sign && field > low_bits(count - 1);
  return static_cast<T>(is_negative ? field | ~low_bits(count) : field);
}

Value bitfield_insert(Emitter& emit, const Call& call) {
  return with_bits(call[0].scalar(), [&]<class T>(T) {
    return emit.map_active(insert_field<T>, call[0], call[1], emit.cast(call[2], Scalar::u32),
                           emit.cast(call[3], Scalar::u32));
  });
}

template <bool extends_sign>
Value bitfield_extract(Emitter& emit, const Call& call) {
  return with_bits(call[0].scalar(), [&]<class T>(T) {
    return emit.map_active(extract_field<T, extends_sign>, call[0], emit.cast(call[1], Scalar::u32),
                           emit.cast(call[2], Scalar::u32));
  });
}

}  // namespace

BuiltinTable bit_builtins() {
  static constexpr Builtin table[] = {
      {"bit_reverse", bit_reverse},
      {"bitfield_extract_signed", bitfield_extract<true>},
      {"bitfield_extract_unsigned", bitfield_extract<false>},
      {"bitfield_insert", bitfield_insert},
      {"clz", clz},
      {"ctz", ctz},
      {"popcount", popcount},
      {"rotate", rotate},
  };
  return table;
}

}  // namespace clpersona::mockicd::engine
