#include "mockicd/engine/core/value.hpp"

namespace clpersona::mockicd::engine {

void require(bool is_supported) {
  if (!is_supported) throw Unmodelled{};
}

Value Value::of(std::span<const Value> parts) {
  if (parts.empty()) return {};
  Value whole{{parts.front().scalar()}};
  for (const Value& part : parts) {
    whole.registers.insert(whole.registers.end(), part.registers.begin(), part.registers.end());
  }
  require(whole.registers.size() <= UINT8_MAX);
  whole.type.count = static_cast<std::uint8_t>(whole.registers.size());
  return whole;
}

Value Value::operator[](std::size_t index) const {
  if (registers.size() == 1) index = 0;
  require(!type.is_pointer() && index < registers.size());
  return {{type.scalar}, {registers[index]}};
}

Value Value::as(Scalar other) const {
  require(!type.is_pointer() && !registers.empty() && other != Scalar::none &&
          type.is_wide(0) == (size_of(other) == 8));
  return {{other, type.count}, registers};
}

Value Value::address() const {
  require(type.is_pointer());
  return {{Scalar::u64}, {registers.front()}};
}

Value Value::pointing_to(Type pointee) const {
  require(type.is_pointer());
  return {{pointee.scalar, pointee.count, type.space}, registers};
}

const Value& Call::operator[](std::size_t index) const {
  require(index < arguments.size());
  return arguments[index];
}

const Value& Call::pointer(std::size_t index) const {
  require((*this)[index].type.is_pointer());
  return arguments[index];
}

}  // namespace clpersona::mockicd::engine
