#pragma once

// What a built-in function uses to say, at translation, which steps it consists of.

#include <memory>

#include "mockicd/engine/code/operators.hpp"
#include "mockicd/engine/core/lane_function.hpp"
#include "mockicd/engine/core/value.hpp"

namespace clpersona::mockicd::engine {

/// The pointer `base` + `index` * `scale` + `displacement`, which a load can compute itself.
struct AddressForm {
  Value base;
  Value index;  ///< an int, a uint, a long or void. With an index, `base` is a launch constant.
  std::uint32_t scale = 0;
  std::uint64_t displacement = 0;
};

class Emitter {
 public:
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  virtual ~Emitter() = default;

  /// Expands another built-in function or operator.
  virtual Value call(std::string_view name, Type result, std::vector<Value> arguments) = 0;

  /// A step whose operands are the registers of `operands`, in order. Returns its results.
  virtual Value step(Handler handler, Type result, const std::vector<Value>& operands,
                     Step::Data data = {}) = 0;

  /// A step with no other effect than its results, which is left out if nothing uses them.
  virtual Value pure_step(Handler handler, Type result, const std::vector<Value>& operands,
                          Step::Data data = {}) = 0;

  /// How a pointer was computed, as far as note_address() has said.
  virtual AddressForm address_form(const Value& pointer) const = 0;
  virtual void note_address(const Value& pointer, AddressForm form) = 0;
  /// Whether all work-items of a launch have the same value.
  virtual bool is_launch_constant(const Value& value) const = 0;

  /// `bits` are zero-extended.
  virtual Value constant_bits(Scalar scalar, std::uint64_t bits) = 0;
  /// The bits of a scalar, if they are known now.
  virtual std::optional<std::uint64_t> literal(const Value& value) const = 0;

  /// The value of a uint that each work-item keeps between calls, such as a carry flag. It starts
  /// as 0.
  virtual Value read_state(std::string_view name) = 0;
  virtual void write_state(std::string_view name, const Value& value) = 0;

  /// The work-items of the group wait here for each other. `flags` is a cl_mem_fence_flags.
  virtual void barrier(const Value& flags) = 0;

  /// Precedes the steps that read other lanes of the sub-group, or its set of active lanes. Those
  /// lanes are then together, even in a strict launch, or if some of them have been spinning.
  virtual void gather_sub_group() = 0;

  /// The steps that `expand` emits run only in the lanes where a boolean is true. Its result has
  /// arbitrary bits in the others.
  virtual Value only_where(const Value& condition, const std::function<Value()>& expand) = 0;

  /// Keeps data that is too large for a step for as long as the steps live.
  virtual void keep(std::shared_ptr<const void> data) = 0;

  template <class T>
  Value constant(T value) {
    return constant_bits(scalar_of<T>, to_word(value));
  }

  /// An operator or function whose result has the type of its first operand.
  Value apply(std::string_view name, std::vector<Value> arguments);
  /// C's conversion of each component.
  Value cast(const Value& value, Scalar to);
  /// The pointer plus `index` * `bytes`.
  Value advance(const Value& pointer, const Value& index, std::int64_t bytes);
  Value load(const Value& pointer, Type type);
  void store(const Value& pointer, const Value& value);
  /// The device's size_t.
  Scalar size_type() const { return settings.pointer_size == 4 ? Scalar::u32 : Scalar::u64; }

  /// Applies a lambda to each component, with scalars repeated. It may capture 16 bytes. It is
  /// vectorised, and also gets the arbitrary bits of inactive lanes, so it must be cheap and
  /// defined for all inputs. Each use compiles three loops.
  template <class Function, class... Values>
  Value map(const Function& function, const Values&... values) {
    using Lanes = LaneFunction<Function>;
    return each_component(vectorised<Lanes::on_all>(), Step::pack(function), Lanes::result,
                          Lanes::parameters, {&values...});
  }

  /// The same for slow or rare functions, one active lane at a time. It also takes a pointer to a
  /// function, and lambdas without captures share one handler for each signature.
  template <class Function, class... Values>
  Value map_active(Function function, const Values&... values) {
    if constexpr (std::is_empty_v<Function>) {
      return map_active(+function, values...);
    } else if constexpr (std::is_pointer_v<Function>) {
      return map_active_as<LaneFunction<Function, void>>(Step::pack(function), {&values...});
    } else {
      return map_active_as<LaneFunction<Function>>(Step::pack(function), {&values...});
    }
  }

  const Settings settings;

 protected:
  explicit Emitter(const Settings& initial_settings) : settings(initial_settings) {}

 private:
  template <class Lanes>
  Value map_active_as(Step::Data data, std::initializer_list<const Value*> values) {
    return each_component(Lanes::on_active, data, Lanes::result, Lanes::parameters, values);
  }

  Value each_component(Handler handler, Step::Data data, Scalar result,
                       std::span<const Scalar> parameters,
                       std::initializer_list<const Value*> values);
};

}  // namespace clpersona::mockicd::engine
