#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// Not std::tolower: the host application chooses the locale.
constexpr char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Inline, and from the end: each start searches tables of names that share their beginnings.
constexpr bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::equal(left.rbegin(), left.rend(), right.rbegin(), right.rend(),
                    [](char one, char other) { return lower_letter(one) == lower_letter(other); });
}

/// The non-empty runs of `text` between any of the separator characters.
std::vector<std::string> split(std::string_view text, std::string_view separators = " \t\r\n");
std::string join(const std::vector<std::string>& items, std::string_view separator);

/// A whole decimal or 0x-prefixed number.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

/// A whole number, or a size such as "48KiB" or "1.5 GB". K, KB and KiB all mean 1024, as they do
/// in the OpenCL specification.
std::optional<std::uint64_t> parse_size(std::string_view text);

/// In any letter case; * stands for any run of characters and ? for one.
bool matches_glob(std::string_view pattern, std::string_view text);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view digits);

/// "1 error", "2 errors".
std::string counted(std::size_t count, std::string_view noun);

/// "48 KiB", "19.8 GiB".
std::string byte_size(std::uint64_t bytes);

/// Text that cannot steer a terminal: control characters, but for newline and tab, become \xNN.
std::string printable(std::string_view text);

/// "; did you mean a or b?" for the candidates nearest to `name`, or nothing when none is near.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace clpersona
