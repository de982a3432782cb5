#pragma once

// One operation of a translated kernel, which works on many lanes at once.

#include <array>
#include <bit>
#include <cstring>

#include "mockicd/engine/code/code.hpp"

namespace clpersona::mockicd::engine {

struct Batch;
struct Step;

/// It may write any lanes of its results, and must have effects only for the active lanes. The
/// others hold arbitrary bits. No result shares a register with an operand.
using Handler = void (*)(const Step& step, Batch& batch);

/// Where a register is in a batch.
using Slot = std::uint32_t;

struct Step {
  using Data = std::array<std::uint64_t, 2>;

  template <class T>
  static Data pack(const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= sizeof(Data));
    Data packed{};
    if constexpr (!std::is_empty_v<T>) std::memcpy(&packed, &value, sizeof value);
    return packed;
  }

  template <class T>
  T unpack() const {
    std::array<std::byte, sizeof(T)> bytes;
    std::memcpy(bytes.data(), &data, sizeof bytes);
    return std::bit_cast<T>(bytes);
  }

  Slot result(std::size_t index = 0) const { return slots[index]; }
  Slot operand(std::size_t index) const { return slots[result_count + index]; }

  Handler handler = nullptr;
  const Slot* slots = nullptr;
  Data data{};
  code::Location location;
  std::uint16_t result_count = 0;
  std::uint16_t operand_count = 0;
};

}  // namespace clpersona::mockicd::engine
