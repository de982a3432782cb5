#include "mockicd/observe/trace.hpp"

#include <algorithm>

#include "persona/json/value_text.hpp"
#include "persona/model/capabilities.hpp"
#include "support/format.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

constexpr std::pair<Meaning, persona::Symbols> constant_groups[] = {
    {Meaning::object_query, persona::Symbols::object_query},
    {Meaning::image_type, persona::Symbols::mem_object_type}};

constexpr std::pair<Meaning, persona::Symbols> flag_groups[] = {
    {Meaning::mem_flags, persona::Symbols::mem_flags},
    {Meaning::map_flags, persona::Symbols::map_flags},
    {Meaning::device_type, persona::Symbols::device_type},
    {Meaning::queue_flags, persona::Symbols::queue_properties}};

std::string integer_json(const Argument& argument) {
  const auto number = static_cast<std::int64_t>(argument.word);
  for (const auto& [meaning, scope] : query_scopes) {
    if (argument.meaning == meaning)
      return json_string(persona::query_name(scope, static_cast<cl_uint>(number)));
  }
  for (const auto& [meaning, group] : constant_groups) {
    if (argument.meaning == meaning) return json_string(symbol_name(group, number));
  }
  for (const auto& [meaning, group] : flag_groups) {
    if (argument.meaning == meaning) return json_string(flags_text(group, argument.word));
  }
  if (argument.meaning == Meaning::boolean) return number != 0 ? "true" : "false";
  return argument.meaning == Meaning::signed_number ? std::to_string(number)
                                                    : std::to_string(argument.word);
}

/// What a platform or device answered. Empty for another call, and for an answer that holds
/// addresses.
std::string answer_value_json(const Arguments& arguments) {
  if (arguments[Meaning::answer].word == 0) return {};
  const auto [object, kind] = identify(arguments.all()[0].as<void>());
  if (object == nullptr) return {};
  const bool is_device = kind == Kind::device;
  const auto id = static_cast<cl_uint>(
      arguments[is_device ? Meaning::device_query : Meaning::platform_query].word);
  const persona::ValueType type =
      query_type(is_device ? persona::Scope::device : persona::Scope::platform, id);
  if (type.form == persona::Form::platform || type.form == persona::Form::device ||
      type.form == persona::Form::text_pointers) {
    return {};
  }
  return json_string(answer_text(type, is_device ? static_cast<Device*>(object)->answers[id]
                                                 : static_cast<Platform*>(object)->answers[id]));
}

}  // namespace

std::string Tracer::pointer_json(const void* pointer) {
  if (pointer == nullptr) return "null";
  if (const auto known = names_.find(pointer); known != names_.end()) return known->second;
  return created_json(pointer);
}

std::string Tracer::created_json(const void* pointer) {
  const auto [object, kind] = identify(pointer);
  if (object == nullptr) return pointer != nullptr ? "\"pointer\"" : "null";
  return names_[pointer] = format("\"{}#{}\"", kind_info(kind).type_name,
                                  ++named_.at(static_cast<std::size_t>(kind)));
}

std::string Tracer::value_json(const Arguments& arguments, const Argument& argument) {
  if (!is_pointer(argument.meaning)) return integer_json(argument);
  if (argument.word == 0) return "null";
  std::vector<std::string> items;
  if (const auto handles = arguments.handle_list(argument)) {
    for (const void* handle : *handles) items.push_back(pointer_json(handle));
    return '[' + join(items, ",") + ']';
  }
  if (const auto numbers = arguments.coordinates(argument)) {
    for (const std::size_t number : *numbers) items.push_back(std::to_string(number));
    return '[' + join(items, ",") + ']';
  }
  if (argument.meaning == Meaning::text || argument.meaning == Meaning::kernel_name) {
    return json_string(argument.as<char>());
  }
  if (argument.meaning == Meaning::image_format) {
    const cl_image_format& given = *argument.as<cl_image_format>();
    return json_string(
        persona::image_format_text({given.image_channel_order, given.image_channel_data_type}));
  }
  if (argument.meaning == Meaning::image_desc) {
    const cl_image_desc& image = *argument.as<cl_image_desc>();
    return format(R"({{"type":"{}","width":{},"height":{},"depth":{},"array_size":{}}})",
                  symbol_name(persona::Symbols::mem_object_type, image.image_type),
                  image.image_width, image.image_height, image.image_depth, image.image_array_size);
  }
  return pointer_json(argument.as<void>());
}

std::string Tracer::inputs(std::string_view function, const Arguments& arguments) {
  std::vector<std::string> members;
  for (const Argument& argument : arguments.all()) {
    members.push_back(format("\"{}\":{}", argument.name, value_json(arguments, argument)));
  }
  const std::string_view kernel = arguments.kernel_name();
  return format(R"({{"function":"{}"{},"args":{{{}}})", function,
                kernel.empty() ? "" : ",\"kernel\":" + json_string(kernel), join(members, ","));
}

std::string Tracer::outputs(const ApiCall& api_call, const Arguments& arguments, cl_int code,
                            std::string_view message) {
  std::string text = format(R"(,"result":"{}")", persona::error_name(code));
  if (!message.empty()) text += ",\"message\":" + json_string(message);
  if (code != CL_SUCCESS) return text;
  if (api_call.result != nullptr) text += ",\"returned\":" + created_json(*api_call.result);
  if (void* const* event = arguments[Meaning::event_result].as<void*>()) {
    text += ",\"event\":" + created_json(*event);
  }
  const std::string answer = answer_value_json(arguments);
  return answer.empty() ? text : text + ",\"value\":" + answer;
}

}  // namespace clpersona::mockicd
