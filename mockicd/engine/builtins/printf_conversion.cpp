#include "mockicd/engine/builtins/printf_conversion.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace clpersona::mockicd::engine {
namespace {

/// Removes the leading run of these characters, and returns it.
std::string_view take(std::string_view& rest, std::string_view characters) {
  const std::string_view run = rest.substr(0, rest.find_first_not_of(characters));
  rest.remove_prefix(run.size());
  return run;
}

std::size_t take_number(std::string_view& rest) {
  std::uint64_t number = 0;
  for (const char digit : take(rest, "0123456789")) {
    number = std::min<std::uint64_t>(number * 10 + (digit - '0'), INT32_MAX);
  }
  return number;
}

std::optional<std::size_t> take_number_after(std::string_view& rest, char introduction) {
  if (!rest.starts_with(introduction)) return std::nullopt;
  rest.remove_prefix(1);
  return take_number(rest);
}

std::string sign_text(const PrintfConversion& conversion, bool is_negative) {
  return is_negative ? "-" : conversion.has_flag('+') ? "+" : conversion.has_flag(' ') ? " " : "";
}

/// Pads a number to the field's width, in the letter case of the conversion.
std::string number_field(const PrintfConversion& conversion, std::string prefix,
                         const std::string& digits, bool allows_zeros) {
  if (allows_zeros && conversion.has_flag('0') && !conversion.has_flag('-') &&
      conversion.width > prefix.size() + digits.size()) {
    prefix.resize(conversion.width - digits.size(), '0');
  }
  std::string text = prefix + digits;
  if (conversion.is_one_of("XAEFG")) {
    for (char& letter : text) {
      if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    }
  }
  return conversion.print_text(text);
}

/// Without a precision, it has as many digits as the value needs.
std::string digits_of(double value, std::chars_format style, std::optional<std::size_t> precision) {
  std::string text(std::numeric_limits<double>::max_exponent10 + 8 + precision.value_or(0), '\0');
  char* const first = text.data();
  char* const last = first + text.size();
  const std::to_chars_result result =
      precision ? std::to_chars(first, last, value, style, static_cast<int>(*precision))
                : std::to_chars(first, last, value, style);
  text.resize(result.ptr - first);
  return text;
}

/// The style of %g, with its trailing zeros.
std::string significant_digits(double value, std::size_t count) {
  std::string scientific = digits_of(value, std::chars_format::scientific, count - 1);
  std::string_view rest = std::string_view(scientific).substr(scientific.find('e') + 1);
  const bool is_negative = take(rest, "+-") == "-";
  const std::size_t exponent = take_number(rest);
  if (is_negative ? exponent > 4 : exponent >= count) return scientific;
  return digits_of(value, std::chars_format::fixed,
                   is_negative ? count - 1 + exponent : count - 1 - exponent);
}

std::string finite_digits(const PrintfConversion& conversion, double magnitude) {
  const bool is_hexadecimal = conversion.is_one_of("aA");
  const std::size_t precision = conversion.precision.value_or(6);
  std::string text;
  if (is_hexadecimal) {
    text = digits_of(magnitude, std::chars_format::hex, conversion.precision);
  } else if (conversion.is_one_of("eE")) {
    text = digits_of(magnitude, std::chars_format::scientific, precision);
  } else if (conversion.is_one_of("fF")) {
    text = digits_of(magnitude, std::chars_format::fixed, precision);
  } else if (conversion.has_flag('#')) {
    text = significant_digits(magnitude, std::max<std::size_t>(precision, 1));
  } else {
    text = digits_of(magnitude, std::chars_format::general, precision);
  }
  if (conversion.has_flag('#') && text.find('.') == std::string::npos) {
    text.insert(std::min(text.find(is_hexadecimal ? 'p' : 'e'), text.size()), 1, '.');
  }
  return text;
}

}  // namespace

PrintfConversion PrintfConversion::parse(std::string_view format) {
  PrintfConversion conversion;
  std::string_view rest = format.substr(1);
  conversion.flags = take(rest, "-+ #0");
  conversion.width = take_number(rest);
  conversion.precision = take_number_after(rest, '.');
  conversion.vector_size = take_number_after(rest, 'v');
  conversion.length = take(rest, "hlzt");
  if (!rest.empty()) {
    conversion.specifier = rest.front();
    rest.remove_prefix(1);
  }
  conversion.whole = format.substr(0, format.size() - rest.size());
  return conversion;
}

std::string PrintfConversion::print_integer(std::uint64_t bits, std::size_t size) const {
  const std::uint64_t sign = 1ULL << (8 * size - 1);
  const bool is_negative = is_one_of("di") && (bits & sign) != 0;
  const std::uint64_t magnitude = (is_negative ? -bits : bits) & (2 * sign - 1);
  const int base = specifier == 'o' ? 8 : is_one_of("xXp") ? 16 : 10;
  char buffer[24];
  std::string digits(buffer, std::to_chars(buffer, std::end(buffer), magnitude, base).ptr);
  if (magnitude == 0 && precision == 0U) digits.clear();
  digits.insert(0, std::max(precision.value_or(0), digits.size()) - digits.size(), '0');

  std::string prefix;
  if (is_one_of("di")) {
    prefix = sign_text(*this, is_negative);
  } else if (specifier == 'p' || (has_flag('#') && base == 16 && magnitude != 0)) {
    prefix = "0x";
  } else if (has_flag('#') && base == 8 && !digits.starts_with('0')) {
    prefix = "0";
  }
  return number_field(*this, prefix, digits, !precision);
}

std::string PrintfConversion::print_floating(double value) const {
  const std::string sign = sign_text(*this, std::signbit(value));
  if (!std::isfinite(value)) {
    return number_field(*this, sign, std::isnan(value) ? "nan" : "inf", false);
  }
  return number_field(*this, is_one_of("aA") ? sign + "0x" : sign,
                      finite_digits(*this, std::abs(value)), true);
}

std::string PrintfConversion::print_text(std::string_view text) const {
  std::string field(std::max(width, text.size()) - text.size(), ' ');
  field.insert(has_flag('-') ? 0 : field.size(), text);
  return field;
}

}  // namespace clpersona::mockicd::engine
