#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace clpersona {

inline constexpr std::size_t max_nesting = 32;

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

/// Parses a JSON object as people save and paste it: with a BOM, comments, text above it or a code
/// fence around it. Throws Error, with the JSON path, for bad syntax, a repeated key, or nesting
/// deeper than max_nesting.
Json parse_json_object(std::string_view text);

/// Writes one line, with a space after each comma and colon. Invalid UTF-8 is replaced.
std::string json_line(const OrderedJson& value);
std::string json_string(std::string_view text);

}  // namespace clpersona
