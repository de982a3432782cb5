#include "persona/json/value_text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "persona/json/answer_json.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

bool has_elements(const ValueType& type) {
  return type.is_list || type.form == Form::text_pointers;
}

Json parse_element(const ValueType& type, std::string_view word) {
  if (type.form == Form::text) return word;
  word = trim(word);
  if (type.form == Form::boolean) {
    if (const auto truth = parse_truth(word)) return *truth;
  }
  if (type.form == Form::number) {
    if (const auto size = parse_size(word)) return *size;
  }
  if (type.form == Form::signed_number || type.form == Form::platform ||
      type.form == Form::device) {
    if (Json number = Json::parse(word, nullptr, false); !number.is_discarded()) return number;
  }
  return word;
}

Json parse_value_text(const ValueType& type, std::string_view text) {
  const std::string_view trimmed = trim(text);
  if (is_error_name(trimmed)) return {{"error", trimmed}};
  const bool is_json = type.form == Form::text
                           ? trimmed.starts_with("{\"")
                           : trimmed.starts_with('{') || trimmed.starts_with('[');
  if (is_json) return parse_json_object(format("{{\"value\": {}}}", trimmed))["value"];
  if (!has_elements(type)) return parse_element(type, text);
  Json items = Json::array();
  for (const std::string& word : split(text, type.form == Form::name_version ? "," : ", ")) {
    items.push_back(parse_element(type, word));
  }
  return items;
}

}  // namespace

bool is_error_name(std::string_view text) {
  return std::ranges::any_of(symbols_of(Symbols::error), [&](const Symbol& symbol) {
    return symbol.value != CL_SUCCESS && equal_ignoring_case(symbol.name, text);
  });
}

std::optional<bool> parse_truth(std::string_view word) {
  const std::string lowered = lower_case(word);
  if (lowered == "true" || lowered == "cl_true" || lowered == "yes" || lowered == "1") return true;
  if (lowered == "false" || lowered == "cl_false" || lowered == "no" || lowered == "0")
    return false;
  return std::nullopt;
}

Answer parse_answer(const ValueType& type, std::string_view text) {
  const Json value = parse_value_text(type, text);
  return read_answer(type, Node(value, "the value"));
}

std::vector<std::string> answer_items(const ValueType& type, const Answer& answer) {
  if (!answer.ok()) return {};
  OrderedJson value = answer_json(type, value_answer(answer.bytes));
  if (value.is_object() && value.contains("value")) value = OrderedJson(value["value"]);
  // Text with bytes after its NUL, or in another encoding, has no typed JSON form.
  if (type.form == Form::text) value = bytes_text(answer.bytes);
  std::vector<std::string> items;
  for (const OrderedJson& item : value.is_array() ? value : OrderedJson::array({value})) {
    items.push_back(item.is_string() ? item.get<std::string>() : json_line(item));
  }
  return items;
}

std::string answer_text(const ValueType& type, const Answer& answer) {
  if (!answer.ok()) return error_name(answer.error);
  const std::vector<std::string> items = answer_items(type, answer);
  if (type.form != Form::flags || type.is_list) return join(items, ", ");
  return items.empty() ? "0" : join(items, "|");
}

}  // namespace clpersona::persona
