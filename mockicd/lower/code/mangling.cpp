#include "mockicd/lower/code/mangling.hpp"

#include <charconv>
#include <optional>
#include <utility>

namespace clpersona::mockicd::lower {
namespace {

using engine::Scalar;
using engine::Type;

constexpr std::pair<std::string_view, Scalar> scalar_codes[] = {
    {"v", Scalar::none}, {"b", Scalar::boolean}, {"c", Scalar::i8},      {"a", Scalar::i8},
    {"h", Scalar::u8},   {"s", Scalar::i16},     {"t", Scalar::u16},     {"i", Scalar::i32},
    {"j", Scalar::u32},  {"l", Scalar::i64},     {"m", Scalar::u64},     {"x", Scalar::i64},
    {"y", Scalar::u64},  {"Dh", Scalar::f16},    {"DF16_", Scalar::f16}, {"f", Scalar::f32},
    {"d", Scalar::f64}};

class SymbolReader {
 public:
  explicit SymbolReader(std::string_view text) : rest_(text) {}

  bool skip(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  /// Empty if there is none.
  std::string_view identifier() {
    const std::optional<std::size_t> size = number(10);
    if (!size || *size > rest_.size()) return {};
    return std::exchange(rest_, rest_.substr(*size)).substr(0, *size);
  }

  std::optional<Type> type() {
    for (const auto& [code, scalar] : scalar_codes) {
      if (skip(code)) return Type{scalar};
    }
    if (skip("S")) return substitution();
    const std::optional<Type> read = compound_type();
    if (read) substitutions_.push_back(*read);
    return read;
  }

 private:
  std::optional<std::size_t> number(int base) {
    std::size_t value = 0;
    const auto [end, error] =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base);
    if (error != std::errc{}) return std::nullopt;
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  std::optional<Type> substitution() {
    const std::optional<std::size_t> counted = number(36);
    const std::size_t index = counted ? *counted + 1 : 0;
    if (!skip("_") || index >= substitutions_.size()) return std::nullopt;
    return substitutions_[index];
  }

  bool skip_qualifier() {
    if (rest_.starts_with("U7_Atomic")) return false;
    return skip("r") || skip("V") || skip("K") || (skip("U") && !identifier().empty());
  }

  std::optional<Type> compound_type() {
    if (skip("P")) {
      std::optional<Type> pointee = type();
      if (pointee) pointee->space = engine::Space::generic;
      return pointee;
    }
    if (skip("Dv")) {
      const std::optional<std::size_t> count = number(10);
      std::optional<Type> vector = count && *count - 1 < 16 && skip("_") ? type() : std::nullopt;
      if (vector) vector->count = static_cast<std::uint8_t>(*count);
      return vector;
    }
    bool is_qualified = skip("U7_Atomic");
    while (skip_qualifier()) is_qualified = true;
    if (is_qualified) return type();
    return identifier().empty() ? std::nullopt : std::optional(Type{});
  }

  std::string_view rest_;
  std::vector<Type> substitutions_;
};

}  // namespace

Demangled demangle(std::string_view symbol) {
  SymbolReader reader(symbol);
  const std::string_view name = reader.skip("_Z") ? reader.identifier() : "";
  if (name.empty()) return {std::string(symbol)};
  Demangled demangled{std::string(name)};
  while (const std::optional<Type> type = reader.type()) demangled.parameters.push_back(*type);
  return demangled;
}

}  // namespace clpersona::mockicd::lower
