#pragma once

// One conversion specification of printf. The C library's printf is not used, because it follows
// the application's locale.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clpersona::mockicd::engine {

struct PrintfConversion {
  /// C promises no longer result for one conversion.
  static constexpr std::size_t max_field = 4095;

  /// `format` starts with the %. The result holds at least that character.
  static PrintfConversion parse(std::string_view format);

  bool has_flag(char flag) const { return flags.find(flag) != std::string_view::npos; }
  bool is_one_of(std::string_view specifiers) const {
    return specifiers.find(specifier) != std::string_view::npos;
  }

  /// `bits` are cut to `size` bytes.
  std::string print_integer(std::uint64_t bits, std::size_t size) const;
  std::string print_floating(double value) const;
  std::string print_text(std::string_view text) const;

  std::string_view whole;
  std::string_view flags;
  std::size_t width = 0;
  std::optional<std::size_t> precision;
  std::optional<std::size_t> vector_size;
  std::string_view length;
  char specifier = 0;  ///< 0 if the format ends too soon
};

}  // namespace clpersona::mockicd::engine
