#include "persona/spec/symbols.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr Symbol symbol_table[] = {
#define SYMBOL(group, name, value) {Symbols::group, name, value},
#include "persona/spec/tables/symbols.def"
#undef SYMBOL
};
static_assert(std::ranges::is_sorted(symbol_table, {}, &Symbol::group));

const Symbol* symbol_with_value(Symbols group, std::int64_t value) {
  for (const Symbol& symbol : symbols_of(group)) {
    if (symbol.value == value) return &symbol;
  }
  return nullptr;
}

}  // namespace

std::span<const Symbol> symbols_of(Symbols group) {
  return {std::ranges::lower_bound(symbol_table, group, {}, &Symbol::group),
          std::ranges::upper_bound(symbol_table, group, {}, &Symbol::group)};
}

std::string symbol_name(Symbols group, std::int64_t value) {
  if (const Symbol* symbol = symbol_with_value(group, value)) return std::string(symbol->name);
  if (value == 0 || group == Symbols::error) return std::to_string(value);
  return format("0x{:X}", static_cast<std::uint64_t>(value));
}

std::int64_t parse_symbol(Symbols group, std::string_view text) {
  text = trim(text);
  for (const Symbol& symbol : symbols_of(group)) {
    if (equal_ignoring_case(symbol.name, text)) return symbol.value;
  }
  const bool negative = text.starts_with('-');
  if (const auto number = parse_unsigned(text.substr(negative ? 1 : 0))) {
    return static_cast<std::int64_t>(negative ? 0 - *number : *number);
  }
  std::vector<std::string> names;
  for (const Symbol& symbol : symbols_of(group)) names.emplace_back(symbol.name);
  const std::string similar = suggestion(text, names);
  fail("unknown name \"{}\"{}", text,
       similar.empty() ? format("; expected one such as {}", names.at(names.size() / 2)) : similar);
}

std::vector<std::string> flag_names(Symbols group, std::uint64_t bits) {
  const Symbol* whole = symbol_with_value(group, static_cast<std::int64_t>(bits));
  if (whole != nullptr && bits != 0) return {std::string(whole->name)};
  std::vector<std::string> names;
  for (const Symbol& symbol : symbols_of(group)) {
    const auto bit = static_cast<std::uint64_t>(symbol.value);
    if (std::has_single_bit(bit) && (bits & bit) != 0) {
      names.emplace_back(symbol.name);
      bits &= ~bit;
    }
  }
  if (bits != 0) names.push_back(format("0x{:X}", bits));
  return names;
}

std::string flags_text(Symbols group, std::uint64_t bits) {
  return bits == 0 ? "0" : join(flag_names(group, bits), "|");
}

std::uint64_t parse_flags(Symbols group, std::string_view text) {
  std::uint64_t bits = 0;
  for (const std::string& name : split(text, "|, ")) {
    bits |= static_cast<std::uint64_t>(parse_symbol(group, name));
  }
  return bits;
}

cl_int parse_error_code(std::string_view text) {
  const std::int64_t code = parse_symbol(Symbols::error, text);
  if (code == CL_SUCCESS || code < std::numeric_limits<cl_int>::min() ||
      code > std::numeric_limits<cl_int>::max()) {
    fail("{} is not an error code", text);
  }
  return static_cast<cl_int>(code);
}

}  // namespace clpersona::persona
