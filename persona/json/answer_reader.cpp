#include <limits>

#include "persona/json/answer_json.hpp"
#include "persona/model/profile.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

std::uint64_t max_for_width(std::size_t width) {
  return std::numeric_limits<std::uint64_t>::max() >> (64 - 8 * width);
}

/// Also accepts a decimal or hex string, since tools that store numbers as doubles corrupt large
/// ones.
std::uint64_t read_number(const Node& node, std::size_t width) {
  const auto quoted = node.is_text() ? parse_unsigned(trim(node.text())) : std::nullopt;
  return quoted && *quoted <= max_for_width(width) ? *quoted : node.number(max_for_width(width));
}

std::uint64_t read_constants(const ValueType& type, const Node& node) {
  std::uint64_t bits = 0;
  if (type.form == Form::flags && node.is_list()) {
    for (const Node& item : node.items()) bits |= read_constants(type, item);
    return bits;
  }
  if (!node.is_text()) return node.number(max_for_width(type.width));
  bits = node.parsed([&](const std::string& text) {
    return type.form == Form::flags ? parse_flags(type.symbols, text)
                                    : static_cast<std::uint64_t>(parse_symbol(type.symbols, text));
  });
  if (bits > max_for_width(type.width)) node.reject(format("does not fit in {} bytes", type.width));
  return bits;
}

std::string read_hex(const Node& node) {
  const auto bytes = from_hex(join(split(node.text(), " -:"), ""));
  if (!bytes) node.expected("pairs of hex digits");
  return *bytes;
}

std::string read_text(const Node& node, std::size_t width) {
  if (node.text().find('\0') != std::string::npos) node.reject("text cannot contain a NUL");
  if (width == 0) return text_bytes(node.text());
  if (node.text().size() > width) node.reject(format("longer than {} bytes", width));
  return node.text() + std::string(width - node.text().size(), '\0');
}

std::string read_name_version(std::string_view text) {
  const std::size_t space = text.rfind(' ');
  if (space == std::string_view::npos) {
    fail("\"{}\" is not a name and version such as \"cl_khr_fp64 1.0.0\"", text);
  }
  return name_version_bytes(
      {std::string(text.substr(0, space)), parse_version(text.substr(space + 1))});
}

std::string read_record(const ValueType& type, const Node& node) {
  std::vector<std::string_view> names;
  for (const Field& field : type.fields()) names.emplace_back(field.name);
  node.allow_only(names);
  std::string bytes(type.width, '\0');
  for (const Field& field : type.fields()) {
    bytes.replace(field.offset, field.type.width, read_value(field.type, node.at(field.name)));
  }
  return bytes;
}

std::string read_element(const ValueType& type, const Node& node) {
  switch (type.form) {
    case Form::number:
      return number_bytes(read_number(node, type.width), type.width);
    case Form::signed_number:
      return number_bytes(static_cast<std::uint64_t>(node.signed_number(INT32_MIN, INT32_MAX)),
                          type.width);
    case Form::boolean:
      return number_bytes(node.boolean() ? CL_TRUE : CL_FALSE, type.width);
    case Form::version:
      return number_bytes(node.parsed(parse_version), type.width);
    case Form::choice:
    case Form::flags:
      return number_bytes(read_constants(type, node), type.width);
    case Form::hex:
      if (read_hex(node).size() != type.width) node.expected(format("{} bytes", type.width));
      return read_hex(node);
    case Form::text:
    case Form::text_pointers:
      return read_text(node, type.width);
    case Form::name_version:
      return node.parsed(read_name_version);
    case Form::platform:
    case Form::device:
      return number_bytes(node.is_null() ? 0 : node.number(max_devices) + 1, type.width);
    case Form::record:
      return read_record(type, node);
    case Form::opaque:
      break;
  }
  node.reject(R"(this query has no known type; write {"bytes": "HEX"})");
}

}  // namespace

std::string read_value(const ValueType& type, const Node& node) {
  if (!type.is_list && type.form != Form::text_pointers) return read_element(type, node);
  std::string bytes;
  for (const Node& item : node.items()) {
    item.count_unpacked(type.width);
    bytes += read_element(type.element(), item);
  }
  return bytes;
}

cl_int read_error_code(const Node& node) {
  if (node.is_text()) return node.parsed(parse_error_code);
  const auto code = static_cast<cl_int>(node.signed_number(INT32_MIN, INT32_MAX));
  if (code == CL_SUCCESS) node.expected("an error code");
  return code;
}

DriverFailure read_driver_failure(const Node& owner) {
  const auto lost = owner.find("lost");
  return lost ? static_cast<DriverFailure>(lost->one_of(driver_failure_names()))
              : DriverFailure::none;
}

ParamSizeHandling read_param_size_handling(const Node& node) {
  node.allow_only({"short", "short_size", "short_filled", "long_zeroed", "empty"});
  ParamSizeHandling size_handling;
  if (const auto code = node.find("short")) {
    const bool accepted = code->is_text() && equal_ignoring_case(code->text(), "CL_SUCCESS");
    size_handling.short_code = accepted ? CL_SUCCESS : read_error_code(*code);
  }
  if (const auto size = node.find("short_size")) {
    size_handling.short_size =
        static_cast<ParamSizeHandling::Size>(size->one_of(short_size_names()));
  }
  if (const auto filled = node.find("short_filled")) size_handling.short_filled = filled->boolean();
  if (const auto zeroed = node.find("long_zeroed")) size_handling.long_zeroed = zeroed->boolean();
  if (const auto code = node.find("empty")) size_handling.empty_code = read_error_code(*code);
  return size_handling;
}

Answer read_answer(const ValueType& type, const Node& node) {
  const bool is_bare =
      !node.is_object() || (type.form == Form::record && node.find(type.fields()[0].name));
  if (is_bare) return value_answer(read_value(type, node));

  node.allow_only({"value", "bytes", "error", "size", "buffers", "lost", "inferred"});
  const auto value = node.find("value");
  const auto bytes = node.find("bytes");
  const auto error = node.find("error");
  if (value ? bytes || error : !bytes && !error) {
    node.reject(R"(expected one of "value", "bytes" and "error")");
  }
  Answer answer{.driver_failure = read_driver_failure(node)};
  if (value) answer.bytes = read_value(type, *value);
  if (bytes) answer.bytes = read_hex(*bytes);
  if (error) answer.error = read_error_code(*error);
  if (const auto size = node.find("size")) {
    if (error) {
      answer.size_on_error = read_number(*size, sizeof(std::size_t));
    } else {
      const std::size_t wanted = size->number(answer.bytes.size() + max_padding_bytes);
      if (answer.bytes.find_first_not_of('\0', wanted) != std::string::npos) {
        size->reject("too small for the value");
      }
      size->count_unpacked(wanted);
      answer.bytes.resize(wanted);
    }
  }
  if (const auto buffers = node.find("buffers"))
    answer.buffers = read_param_size_handling(*buffers);
  if (const auto inferred = node.find("inferred")) answer.inferred = inferred->text();
  return answer;
}

void for_each_answer(
    const Node& object, Scope scope,
    const std::function<void(cl_uint id, Answer answer, const Node& member)>& visit) {
  for (const auto& member : object.members()) {
    const Node& node = member.second;
    const cl_uint id = node.located([&] { return parse_query(scope, member.first); });
    visit(id, read_answer(query_type(scope, id), node), node);
  }
}

}  // namespace clpersona::persona
