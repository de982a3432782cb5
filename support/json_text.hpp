#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace clpersona {

inline constexpr std::size_t max_nesting = 32;
inline constexpr std::size_t max_json_values = 2'000'000;
/// Large objects are slow to build. This limits their keys, beyond the first 1000 of each.
inline constexpr std::size_t max_extra_json_keys = 100'000;
/// The parser takes long to quote them in an error.
inline constexpr std::size_t max_json_blanks_in_a_row = 1'000'000;

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

/// Parses a JSON object as people save and paste it: with a BOM, comments, text above it or a code
/// fence around it. Throws Error, with the JSON path, for bad syntax, a repeated key, or a
/// document that exceeds one of the limits above.
Json parse_json_object(std::string_view text);

/// Writes one line, with a space after each comma and colon. Invalid UTF-8 is replaced.
std::string json_line(const OrderedJson& value);
std::string json_string(std::string_view text);

}  // namespace clpersona
