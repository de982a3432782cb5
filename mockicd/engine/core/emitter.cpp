#include "mockicd/engine/core/emitter.hpp"

namespace clpersona::mockicd::engine {

Value Emitter::apply(std::string_view name, std::vector<Value> arguments) {
  require(!arguments.empty());
  const Type result = arguments.front().type;
  Value value = call(name, result, std::move(arguments));
  require(value.registers.size() == result.register_count());
  value.type = result;
  return value;
}

Value Emitter::cast(const Value& value, Scalar to) {
  return value.scalar() == to ? value : call(op::cast, {to, value.type.count}, {value}).as(to);
}

Value Emitter::advance(const Value& pointer, const Value& index, std::int64_t bytes) {
  return apply(op::advance, {pointer, index, constant(bytes)});
}

Value Emitter::load(const Value& pointer, Type type) { return call(op::load, type, {pointer}); }

void Emitter::store(const Value& pointer, const Value& value) {
  call(op::store, {}, {pointer, value});
}

Value Emitter::each_component(Handler handler, Step::Data data, Scalar result,
                              std::span<const Scalar> parameters,
                              std::initializer_list<const Value*> values) {
  require(values.size() == parameters.size());
  Value all{{result}};
  for (std::size_t index = 0; const Value* value : values) {
    require(!value->type.is_pointer() &&
            value->type.is_wide(0) == (size_of(parameters[index++]) == 8));
    all.type.count = std::max(all.type.count, value->type.count);
  }
  std::vector<Value> operands(values.size());
  for (std::size_t component = 0; component < all.count(); ++component) {
    for (std::size_t index = 0; const Value* value : values)
      operands[index++] = (*value)[component];
    all.registers.push_back(pure_step(handler, {result}, operands, data).registers.front());
  }
  return all;
}

}  // namespace clpersona::mockicd::engine
