#pragma once

#include <span>

#include "mockicd/engine/code/operators.hpp"
#include "mockicd/lower/code/module_writer.hpp"

namespace clpersona::mockicd::lower {

namespace op = engine::op;

/// A scalar, a pointer or a vector, as a callee takes it.
struct Argument {
  Argument(const Part& part)
      : type(part.type), parts{part} {}  // NOLINT(google-explicit-constructor)
  explicit Argument(std::span<const Part> components);

  Type type;
  Parts parts;
};

/// Adds registers and instructions to one lowered function.
class FunctionWriter {
 public:
  explicit FunctionWriter(ModuleWriter& writer) : module(writer), layout(writer.layout) {}

  /// Parts like these, with new registers.
  Parts make(Parts shape, code::Register::Kind kind);
  /// A pointer's has no region.
  Part literal(Part shape, std::uint64_t bits);
  Parts zeros(Parts shape);
  std::optional<std::uint64_t> known_bits(const Part& part) const;
  Part pointer_to(Part shape, std::uint32_t variable);

  /// `callee` lacks its parameters' types. The results are like `shape`.
  Parts call(code::Callee callee, const Parts& shape, const std::vector<Argument>& arguments);
  /// A built-in function that returns a scalar, a pointer or a vector, or nothing.
  Parts call(std::string_view name, const Parts& shape, const std::vector<Argument>& arguments);
  Part compute(std::string_view name, const Part& shape, const std::vector<Argument>& arguments) {
    return call(name, {shape}, arguments).front();
  }

  /// An operator whose result is like its first operand.
  Part apply(std::string_view name, const Part& a, const Part& b) {
    return compute(name, a, {a, b});
  }
  Part apply(std::string_view name, const Part& a, std::uint64_t b) {
    return apply(name, a, literal(a, b));
  }
  Part compare(std::string_view name, const Part& a, const Part& b) {
    return compute(name, shape_of(Scalar::boolean), {a, b});
  }
  Part choose(const Part& condition, const Part& a, const Part& b) {
    return compute(op::choose, a, {condition, a, b});
  }
  Part cast(const Part& part, Scalar to);
  Part advance(const Part& pointer, std::uint64_t bytes);

  ModuleWriter& module;
  Layout& layout;
  code::Function function;
  code::Block* block = nullptr;
  code::Location location;

 private:
  code::RegisterId add_register(code::Register::Kind kind, bool is_wide, std::uint64_t value);
  code::RegisterId literal_register(bool is_wide, std::uint64_t bits);

  std::map<std::pair<bool, std::uint64_t>, code::RegisterId> literals_;
};

void append_registers(std::vector<code::RegisterId>& registers, const Parts& parts);

}  // namespace clpersona::mockicd::lower
