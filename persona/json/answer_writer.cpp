#include <nlohmann/json.hpp>

#include "persona/json/answer_json.hpp"
#include "persona/model/profile.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

OrderedJson element_json(const ValueType& type, std::string_view bytes) {
  const std::uint64_t number = bytes_number(bytes);
  switch (type.form) {
    case Form::number:
      return number;
    case Form::signed_number:
      return static_cast<cl_int>(number);
    case Form::boolean:
      return number != 0;
    case Form::version:
      return version_text(static_cast<cl_version>(number));
    case Form::choice:
      return symbol_name(type.symbols, static_cast<std::int64_t>(number));
    case Form::flags:
      return flag_names(type.symbols, number);
    case Form::text:
    case Form::text_pointers:
      return bytes_text(bytes);
    case Form::name_version: {
      const NameVersion item = bytes_name_version(bytes);
      return item.name + ' ' + version_text(item.version);
    }
    case Form::platform:
    case Form::device:
      return number == 0 ? OrderedJson() : OrderedJson(number - 1);
    case Form::record: {
      OrderedJson fields;
      for (const Field& field : type.fields()) {
        fields[std::string(field.name)] =
            element_json(field.type, bytes.substr(field.offset, field.type.width));
      }
      return fields;
    }
    case Form::hex:
    case Form::opaque:
      break;
  }
  return to_hex(bytes);
}

/// The closest typed value for any bytes. The caller checks that it reproduces them.
OrderedJson value_json(const ValueType& type, std::string bytes) {
  if (!type.is_list && type.form != Form::text_pointers) {
    if (type.width != 0) bytes.resize(type.width);
    return element_json(type, bytes);
  }
  OrderedJson items = OrderedJson::array();
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t width = type.is_list ? type.width : bytes_text(rest).size() + 1;
    if (width > rest.size()) break;
    items.push_back(element_json(type.element(), rest.substr(0, width)));
    rest.remove_prefix(width);
  }
  return items;
}

OrderedJson lossless_json(const ValueType& type, const std::string& bytes) {
  OrderedJson typed{{"value", value_json(type, bytes)}};
  try {
    // Round-trip through the text, which is what a reader will parse.
    const Json written = parse_json_object(json_line(typed));
    std::string read_back = read_value(type, Node(written).at("value"));
    if (read_back == bytes) return typed;
    const bool fits = bytes.size() <= read_back.size() + max_padding_bytes &&
                      read_back.find_first_not_of('\0', bytes.size()) == std::string::npos;
    read_back.resize(bytes.size());
    typed["size"] = bytes.size();
    if (fits && read_back == bytes) return typed;
  } catch (const Error&) {
    // No typed value can represent these bytes.
  }
  return {{"bytes", to_hex(bytes)}};
}

}  // namespace

OrderedJson param_size_handling_json(const ParamSizeHandling& size_handling) {
  OrderedJson written{
      {"short", error_name(size_handling.short_code)},
      {"short_size", short_size_names().at(static_cast<std::size_t>(size_handling.short_size))},
      {"short_filled", size_handling.short_filled},
      {"long_zeroed", size_handling.long_zeroed}};
  if (size_handling.empty_code != CL_SUCCESS)
    written["empty"] = error_name(size_handling.empty_code);
  return written;
}

OrderedJson answer_json(const ValueType& type, const Answer& answer) {
  OrderedJson written;
  if (answer.ok()) {
    written = lossless_json(type, answer.bytes);
  } else {
    written["error"] = error_name(answer.error);
    if (answer.size_on_error) written["size"] = *answer.size_on_error;
    if (!answer.bytes.empty()) written["bytes"] = to_hex(answer.bytes);
  }
  if (answer.buffers) written["buffers"] = param_size_handling_json(*answer.buffers);
  if (answer.driver_failure != DriverFailure::none) {
    written["lost"] = driver_failure_names().at(static_cast<std::size_t>(answer.driver_failure));
  }
  if (!answer.inferred.empty()) written["inferred"] = answer.inferred;
  return written.size() == 1 && written.contains("value") ? written["value"] : written;
}

}  // namespace clpersona::persona
