// printf. Where the specification leaves a call undefined, it is reported and returns -1.

#include "mockicd/engine/builtins/printf_conversion.hpp"
#include "mockicd/engine/core/emitter.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::engine {
namespace {

struct Parameter {
  Type type;
  std::size_t operand = 0;  ///< its first register
};

/// Those after the format.
using Parameters = std::span<const Parameter>;

constexpr std::string_view integer_specifiers = "diouxX";
constexpr std::string_view floating_specifiers = "aAeEfFgG";

/// One work-item's call.
class Printer {
 public:
  Printer(const Step& step, const Batch& batch, std::uint32_t lane)
      : step_(step), batch_(batch), lane_(lane) {}

  bool print(Parameters parameters) {
    const std::string pattern = read_string(0, SIZE_MAX);
    std::size_t used = 0;
    for (std::string_view rest = pattern; !rest.empty() && has_room();) {
      const std::size_t plain = std::min(rest.find('%'), rest.size());
      text_ += rest.substr(0, plain);
      rest.remove_prefix(plain);
      if (rest.empty()) break;
      const auto conversion = PrintfConversion::parse(rest);
      rest.remove_prefix(conversion.whole.size());
      if (conversion.whole == "%%") {
        text_ += '%';
      } else {
        convert(conversion, used < parameters.size() ? &parameters[used] : nullptr);
        ++used;
      }
    }
    return batch_.group->print(text_) && is_defined_;
  }

 private:
  bool has_room() const { return text_.size() <= batch_.group->launch.printf_buffer_size; }

  std::string read_string(std::size_t pointer, std::size_t max_size) {
    const Region& region = batch_.region_of(step_, pointer, lane_);
    const auto address = batch_.get<std::uint64_t>(step_.operand(pointer), lane_);
    std::string text;
    while (text.size() < max_size) {
      const std::byte* byte =
          batch_.access(step_, lane_, region, address + text.size(), 1, Access::read);
      if (byte == nullptr) is_defined_ = false;
      if (byte == nullptr || *byte == std::byte{0}) break;
      text += static_cast<char>(*byte);
    }
    return text;
  }

  std::uint64_t bits(const Parameter& parameter, std::size_t component) const {
    const Slot slot = step_.operand(parameter.operand + component);
    return parameter.type.is_wide(component) ? batch_.get<std::uint64_t>(slot, lane_)
                                             : batch_.get<std::uint32_t>(slot, lane_);
  }

  double floating(const Parameter& parameter, std::size_t component) const {
    const Slot slot = step_.operand(parameter.operand + component);
    const Scalar scalar = parameter.type.scalar;
    if (scalar == Scalar::f16) return static_cast<double>(batch_.get<Half>(slot, lane_));
    return scalar == Scalar::f32 ? batch_.get<float>(slot, lane_) : batch_.get<double>(slot, lane_);
  }

  /// The size that a length modifier names, or 0 if there is no such modifier.
  std::size_t size_named(std::string_view length) const {
    if (length == "hh") return 1;
    if (length == "h") return 2;
    if (length.empty() || length == "hl") return 4;
    if (length == "l" || length == "ll") return 8;
    return length == "z" || length == "t" ? batch_.group->settings.pointer_size : 0;
  }

  bool is_valid(const PrintfConversion& conversion) const {
    if (conversion.is_one_of("csp")) return conversion.length.empty() && !conversion.vector_size;
    return size_named(conversion.length) != 0 &&
           (conversion.is_one_of(integer_specifiers) || conversion.is_one_of(floating_specifiers));
  }

  static bool can_print(const PrintfConversion& conversion, const Type& type) {
    if (type.is_pointer()) {
      return !conversion.vector_size && !conversion.is_one_of(floating_specifiers);
    }
    return conversion.specifier != 's' && conversion.vector_size.value_or(1) == type.count &&
           conversion.is_one_of(floating_specifiers) == is_floating(type.scalar);
  }

  /// A conversion that cannot be printed stays in the text as it is.
  void convert(const PrintfConversion& conversion, const Parameter* parameter) {
    const std::size_t digits = conversion.specifier == 's' ? 0 : conversion.precision.value_or(0);
    if (!is_valid(conversion)) {
      complain(conversion, "is not a conversion of OpenCL C");
    } else if (std::max(conversion.width, digits) > PrintfConversion::max_field) {
      complain(conversion, format("exceeds {} characters", PrintfConversion::max_field));
    } else if (parameter == nullptr) {
      complain(conversion, "has no argument");
    } else if (!can_print(conversion, parameter->type)) {
      complain_of_type(conversion, parameter->type);
    } else {
      return append(conversion, *parameter);
    }
    text_ += conversion.whole;
  }

  void append(const PrintfConversion& conversion, const Parameter& parameter) {
    if (conversion.specifier == 's') {
      text_ += conversion.print_text(
          read_string(parameter.operand, conversion.precision.value_or(SIZE_MAX)));
    } else if (conversion.specifier == 'c') {
      text_ += conversion.print_text(std::string(1, static_cast<char>(bits(parameter, 0))));
    } else {
      append_numbers(conversion, parameter);
    }
  }

  /// Working programs print a size_t with %d, a double with %lf, and a float4 with %v4f.
  void append_numbers(const PrintfConversion& conversion, const Parameter& parameter) {
    const Type& type = parameter.type;
    const std::size_t given =
        type.is_pointer() ? batch_.group->settings.pointer_size : size_of(type.scalar);
    const bool takes_any_size = conversion.vector_size ? conversion.length.empty()
                                                       : !conversion.is_one_of(integer_specifiers);
    const std::size_t named = takes_any_size ? given : size_named(conversion.length);
    if (conversion.vector_size ? named != given : named > given) complain_of_type(conversion, type);
    for (std::size_t component = 0; component < conversion.vector_size.value_or(1); ++component) {
      if (component != 0) text_ += ',';
      text_ += conversion.is_one_of(floating_specifiers)
                   ? conversion.print_floating(floating(parameter, component))
                   : conversion.print_integer(bits(parameter, component), std::min(named, given));
    }
  }

  void complain_of_type(const PrintfConversion& conversion, const Type& type) {
    // LLVM's integers have no sign, and its pointers no pointee.
    Type shown = type;
    if (is_integer(type.scalar)) shown.scalar = integer_of_size(size_of(type.scalar), true);
    complain(conversion, "does not match its argument, " +
                             (type.is_pointer() ? "a pointer" : "of type " + type_name(shown)));
  }

  void complain(const PrintfConversion& conversion, const std::string& reason) {
    is_defined_ = false;
    batch_.report(step_, lane_, Problem::bad_printf, "printf", [&] {
      return format("calls printf with \"{}\", which {}",
                    printable_line(conversion.whole.substr(0, 32)), reason);
    });
  }

  const Step& step_;
  const Batch& batch_;
  std::uint32_t lane_;
  std::string text_;
  bool is_defined_ = true;
};

void run_printf(const Step& step, Batch& batch) {
  const auto parameters = step.unpack<Parameters>();
  for (const std::uint32_t lane : batch.active) {
    batch.set<std::int32_t>(step.result(), lane,
                            Printer(step, batch, lane).print(parameters) ? 0 : -1);
  }
}

Value expand_printf(Emitter& emit, const Call& call) {
  const auto parameters = std::make_shared<std::vector<Parameter>>();
  std::size_t operand = call.pointer(0).registers.size();
  for (std::size_t index = 1; index < call.size(); ++index) {
    require(!call[index].registers.empty());
    parameters->push_back({call[index].type, operand});
    operand += call[index].registers.size();
  }
  require(operand <= UINT16_MAX);
  emit.keep(parameters);
  return emit.step(run_printf, {Scalar::i32}, call.arguments, Step::pack(Parameters(*parameters)));
}

constexpr Builtin builtins[] = {{"printf", expand_printf}};

}  // namespace

BuiltinTable printf_builtins() { return builtins; }

}  // namespace clpersona::mockicd::engine
