#include "mockicd/observe/trace.hpp"

#include <algorithm>

#include "persona/json/value_text.hpp"
#include "persona/model/capabilities.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

constexpr std::pair<std::string_view, persona::Scope> query_functions[] = {
    {"clGetPlatformInfo", persona::Scope::platform},
    {"clGetDeviceInfo", persona::Scope::device},
    {"clGetKernelWorkGroupInfo", persona::Scope::work_group},
    {"clGetKernelSubGroupInfo", persona::Scope::sub_group}};

constexpr std::pair<std::string_view, persona::Symbols> flag_arguments[] = {
    {"flags", persona::Symbols::mem_flags},
    {"map_flags", persona::Symbols::map_flags},
    {"device_type", persona::Symbols::device_type},
    {"properties", persona::Symbols::queue_properties}};

constexpr std::array<std::string_view, 4> text_arguments{"func_name", "kernel_name", "kernel_names",
                                                         "options"};

std::string traced_query_name(std::string_view function, cl_uint id) {
  for (const auto& [name, scope] : query_functions) {
    if (function == name) return persona::query_name(scope, id);
  }
  return symbol_name(persona::Symbols::object_query, id);
}

std::string traced_number(std::string_view function, const Argument& argument) {
  const auto number = static_cast<std::int64_t>(argument.word);
  if (argument.name == "param_name") {
    return json_string(traced_query_name(function, static_cast<cl_uint>(number)));
  }
  if (argument.name == "image_type") {
    return json_string(symbol_name(persona::Symbols::mem_object_type, number));
  }
  if (argument.name.starts_with("blocking")) return number != 0 ? "true" : "false";
  if (argument.name == "execution_status") return std::to_string(number);
  const bool is_migration = function.find("Migrate") != std::string_view::npos;
  for (const auto& [name, symbols] : flag_arguments) {
    if (argument.name == name && !is_migration) {
      return json_string(flags_text(symbols, argument.word));
    }
  }
  return std::to_string(argument.word);
}

/// What a platform or device answered; empty for another call.
std::string traced_answer(std::string_view function, const Arguments& arguments) {
  if (arguments["param_value"].word == 0) return {};
  const auto [object, kind] = identify(arguments.all()[0].as<void>());
  const bool is_device = function == "clGetDeviceInfo";
  if (object == nullptr || (!is_device && function != "clGetPlatformInfo")) return {};
  const auto id = static_cast<cl_uint>(arguments["param_name"].word);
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

std::string Tracer::value_json(std::string_view function, const Arguments& arguments,
                               const Argument& argument) {
  if (!argument.is_pointer) return traced_number(function, argument);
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
  if (std::ranges::count(text_arguments, argument.name) != 0) {
    return json_string(argument.as<char>());
  }
  if (argument.name == "image_format") {
    const cl_image_format& given = *argument.as<cl_image_format>();
    return json_string(
        persona::image_format_text({given.image_channel_order, given.image_channel_data_type}));
  }
  if (argument.name == "image_desc") {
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
    members.push_back(
        format("\"{}\":{}", argument.name, value_json(function, arguments, argument)));
  }
  const std::string_view kernel = arguments.kernel_name();
  return format(R"({{"function":"{}"{},"args":{{{}}})", function,
                kernel.empty() ? "" : ",\"kernel\":" + json_string(kernel), join(members, ","));
}

std::string Tracer::outputs(const ApiCall& api_call, const Arguments& arguments, cl_int code,
                            std::string_view message) {
  const std::string_view function = api_call.function;
  std::string text = format(R"(,"result":"{}")", persona::error_name(code));
  if (!message.empty()) text += ",\"message\":" + json_string(message);
  if (code != CL_SUCCESS) return text;
  if (api_call.result != nullptr) text += ",\"returned\":" + created_json(*api_call.result);
  if (void* const* event = arguments["event"].as<void*>();
      event != nullptr && function.starts_with("clEnqueue")) {
    text += ",\"event\":" + created_json(*event);
  }
  const std::string answer = traced_answer(function, arguments);
  return answer.empty() ? text : text + ",\"value\":" + answer;
}

}  // namespace clpersona::mockicd
