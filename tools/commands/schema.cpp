#include <iostream>
#include <nlohmann/json.hpp>

#include "persona/json/answer_json.hpp"
#include "persona/model/profile.hpp"
#include "support/text.hpp"
#include "tools/common/command.hpp"

namespace clpersona::tools {
namespace {

using Schema = OrderedJson;

/// The part of the schema that does not come from the query table.
constexpr const char* fixed_schema = R"json({
"$schema": "https://json-schema.org/draft/2020-12/schema",
"title": "clpersona profile",
"description": "A profile as clpersona writes it. Made by `clpersona schema`.",
"type": "object",
"additionalProperties": false,
"anyOf": [{"required": ["format", "platforms"]}, {"required": ["extends"]}],
"dependentRequired": {"without": ["extends"], "set": ["extends"]},
"properties": {
  "$schema": {"type": "string"},
  "format": {"type": "integer", "minimum": 1},
  "name": {"type": "string"},
  "description": {"type": "string"},
  "extends": {"type": "string"},
  "without": {"$ref": "#/$defs/texts"},
  "set": {"$ref": "#/$defs/texts"},
  "origin": {"$ref": "#/$defs/origin"},
  "platforms": {"type": "array", "items": {"$ref": "#/$defs/platform"}}},
"$defs": {
  "texts": {"type": "array", "items": {"type": "string"}},
  "error": {"type": ["string", "integer"]},
  "lost": {"enum": []},
  "hex": {"type": "string", "pattern": "^([0-9A-Fa-f]{2}[ :-]?)*$"},
  "origin": {"type": "object", "additionalProperties": false, "required": ["kind"], "properties": {
    "kind": {"enum": []}, "date": {"type": "string"}, "os": {"type": "string"},
    "source": {"type": "string"}, "credit": {"type": "string"}, "notes": {"$ref": "#/$defs/texts"}}},
  "buffers": {"type": "object", "additionalProperties": false, "properties": {
    "short": {"$ref": "#/$defs/error"}, "short_size": {"enum": []},
    "short_filled": {"type": "boolean"}, "long_zeroed": {"type": "boolean"},
    "empty": {"type": "string"}}},
  "full_answer": {"type": "object", "additionalProperties": false,
    "oneOf": [{"required": ["value"]}, {"anyOf": [{"required": ["bytes"]}, {"required": ["error"]}]}],
    "properties": {"value": true, "bytes": {"$ref": "#/$defs/hex"}, "error": {"$ref": "#/$defs/error"},
    "size": {"type": ["integer", "string"]}, "buffers": {"$ref": "#/$defs/buffers"},
    "lost": {"$ref": "#/$defs/lost"}, "inferred": {"type": "string"}}},
  "untyped_answer": {"$ref": "#/$defs/full_answer", "properties": {"value": false}},
  "fact_value": {"type": ["boolean", "integer", "string", "array"], "items": {"type": "string"}},
  "facts": {"type": "object", "additionalProperties": {"anyOf": [{"$ref": "#/$defs/fact_value"},
    {"type": "object", "additionalProperties": false, "required": ["value"], "properties": {
    "value": {"$ref": "#/$defs/fact_value"}, "inferred": {"type": "string"}}}]}},
  "device_list": {"anyOf": [{"type": "array", "items": {"type": "integer", "minimum": 0}},
    {"type": "object", "additionalProperties": false, "required": ["error"], "properties": {
    "error": {"$ref": "#/$defs/error"}, "count": {"type": "integer"}, "lost": {"$ref": "#/$defs/lost"}}}]},
  "extension_functions": {"anyOf": [{"$ref": "#/$defs/texts"},
    {"type": "object", "additionalProperties": false, "required": ["value"], "properties": {
    "value": {"$ref": "#/$defs/texts"}, "inferred": {"type": "string"}}}]},
  "format_lists": {"type": "object", "additionalProperties": false, "required": ["types", "access"],
    "properties": {"types": {"$ref": "#/$defs/texts"}, "access": {"$ref": "#/$defs/texts"},
    "formats": {"$ref": "#/$defs/texts"}, "error": {"$ref": "#/$defs/error"}, "lost": {"$ref": "#/$defs/lost"}}},
  "image_formats": {"type": "object", "additionalProperties": false, "properties": {
    "from": {"type": "string"}, "inferred": {"type": "string"},
    "lists": {"type": "array", "items": {"$ref": "#/$defs/format_lists"}}}},
  "kernel": {"type": "object", "additionalProperties": false, "properties": {
    "info": {"$ref": "#/$defs/kernel_info"}, "conduct": {"$ref": "#/$defs/facts"}}},
  "size": {"type": ["integer", "string"], "minimum": 0},
  "defect": {"type": "object", "additionalProperties": false,
    "anyOf": [{"required": ["summary", "source"]}, {"required": ["enabled"], "maxProperties": 1}],
    "properties": {"summary": {"type": "string"}, "source": {"type": "string"},
    "calls": {"$ref": "#/$defs/texts"}, "builtins": {"$ref": "#/$defs/texts"},
    "code": {"$ref": "#/$defs/texts"}, "options": {"$ref": "#/$defs/texts"},
    "page_size": {"$ref": "#/$defs/size"}, "kernels": {"$ref": "#/$defs/texts"},
    "min_size": {"$ref": "#/$defs/size"}, "max_size": {"$ref": "#/$defs/size"},
    "languages": {"$ref": "#/$defs/texts"}, "outcome": {"type": "string"},
    "work_group_size": {"type": "integer", "minimum": 1}, "log": {"type": "string"},
    "afterwards": {"$ref": "#/$defs/texts"}, "enabled": {"type": "boolean"}}},
  "platform": {"type": "object", "additionalProperties": false, "properties": {
    "info": {"$ref": "#/$defs/platform_info"}, "other_queries": {"$ref": "#/$defs/untyped_answer"},
    "buffers": {"$ref": "#/$defs/buffers"},
    "device_lists": {"type": "object", "additionalProperties": {"$ref": "#/$defs/device_list"}},
    "extension_functions": {"$ref": "#/$defs/extension_functions"},
    "devices": {"type": "array", "items": {"$ref": "#/$defs/device"}}}},
  "device": {"type": "object", "additionalProperties": false, "properties": {
    "info": {"$ref": "#/$defs/device_info"}, "other_queries": {"$ref": "#/$defs/untyped_answer"},
    "buffers": {"$ref": "#/$defs/buffers"}, "image_formats": {"$ref": "#/$defs/image_formats"},
    "compiler": {"$ref": "#/$defs/facts"}, "conduct": {"$ref": "#/$defs/facts"},
    "defects": {"type": "object", "additionalProperties": {"$ref": "#/$defs/defect"}},
    "kernels": {"type": "object", "additionalProperties": {"$ref": "#/$defs/kernel"}},
    "programs": {"type": "array", "items": {"type": "object", "required": ["key", "kernels"]}},
    "results": {"type": "string", "pattern": "[.]results$"}}}}})json";

Schema reference_to(const std::string& name) { return {{"$ref", "#/$defs/" + name}}; }
Schema list_of(const Schema& item) { return {{"type", "array"}, {"items", item}}; }
Schema any_of(const Schema& first, const Schema& second) {
  return {{"anyOf", Schema::array({first, second})}};
}
Schema text_like(const std::string& pattern) { return {{"type", "string"}, {"pattern", pattern}}; }

Schema constant_schema(persona::Symbols group) {
  Schema names = Schema::array();
  for (const persona::Symbol& symbol : symbols_of(group)) names.push_back(symbol.name);
  return any_of({{"enum", names}}, {{"type", Schema::array({"string", "integer"})},
                                    {"pattern", "^(0x[0-9A-Fa-f]+|[0-9]+)$"}});
}

Schema value_schema(const persona::ValueType& type) {
  using persona::Form;
  if (type.is_list) return list_of(value_schema(type.element()));
  switch (type.form) {
    case Form::number:
      return {
          {"type", "integer"}, {"minimum", 0}, {"maximum", UINT64_MAX >> (64 - 8 * type.width)}};
    case Form::signed_number:
      return {{"type", "integer"}, {"minimum", INT32_MIN}, {"maximum", INT32_MAX}};
    case Form::boolean:
      return {{"type", "boolean"}};
    case Form::version:
      return text_like(R"(^[0-9]+(\.[0-9]+){1,2}$)");
    case Form::choice:
      return constant_schema(type.symbols);
    case Form::flags:
      return list_of(constant_schema(type.symbols));
    case Form::hex:
      return reference_to("hex");
    case Form::text:
      return {{"type", "string"}};
    case Form::text_pointers:
      return reference_to("texts");
    case Form::name_version:
      return text_like(R"( [0-9]+(\.[0-9]+){1,2}$)");
    case Form::platform:
    case Form::device:
      return {{"type", Schema::array({"integer", "null"})}, {"minimum", 0}};
    case Form::record: {
      Schema record{{"type", "object"}, {"additionalProperties", false}};
      for (const persona::Field& field : type.fields()) {
        record["properties"][std::string(field.name)] = value_schema(field.type);
        record["required"].push_back(field.name);
      }
      return record;
    }
    case Form::opaque:
      break;
  }
  return false;
}

/// Queries of one type share a definition, named after the first of them.
void add_query_schemas(persona::Scope scope, const std::string& name, Schema& definitions,
                       std::map<std::string, std::string>& known_types) {
  Schema properties;
  for (const persona::Query& query : queries_of(scope)) {
    const Schema value = value_schema(query.type);
    const auto [known, is_new] = known_types.try_emplace(value.dump(), query.name);
    const std::string value_name = "value_like_" + known->second;
    const std::string answer_name = "answer_like_" + known->second;
    if (is_new) {
      Schema full = reference_to("full_answer");
      full["properties"]["value"] = reference_to(value_name);
      definitions[value_name] = value;
      definitions[answer_name] = any_of(reference_to(value_name), full);
    }
    for (const std::string_view spelling : {query.name, query.other_name}) {
      if (!spelling.empty()) properties[std::string(spelling)] = reference_to(answer_name);
    }
  }
  definitions[name] = {
      {"type", "object"},
      {"additionalProperties", false},
      {"patternProperties", {{"^0x[0-9A-Fa-f]+$", reference_to("untyped_answer")}}},
      {"properties", properties}};
}

/// A large object is written with one member per line.
std::string schema_text(const Schema& value, const std::string& indent = "") {
  constexpr std::size_t max_line_length = 600;
  std::string line = json_line(value);
  if (!value.is_object() || (line.size() <= max_line_length && indent.size() > 2)) return line;
  std::vector<std::string> members;
  for (const auto& member : value.items()) {
    members.push_back(
        format("{}  \"{}\": {}", indent, member.key(), schema_text(member.value(), indent + "  ")));
  }
  return format("{{\n{}\n{}}}", join(members, ",\n"), indent);
}

int print_schema() {
  Schema schema = Schema::parse(fixed_schema);
  schema["properties"]["format"]["maximum"] = persona::profile_format;
  schema["properties"]["platforms"]["maxItems"] = persona::max_platforms;
  Schema& definitions = schema["$defs"];
  definitions["lost"]["enum"] = persona::driver_failure_names();
  definitions["origin"]["properties"]["kind"]["enum"] = persona::origin_kind_names;
  definitions["buffers"]["properties"]["short_size"]["enum"] = persona::short_size_names();
  std::map<std::string, std::string> known_types;
  add_query_schemas(persona::Scope::platform, "platform_info", definitions, known_types);
  add_query_schemas(persona::Scope::device, "device_info", definitions, known_types);
  add_query_schemas(persona::Scope::work_group, "kernel_info", definitions, known_types);
  std::cout << schema_text(schema) << '\n';
  return 0;
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of profiles",
          .examples = {"clpersona schema > profile.schema.json"},
          .run = print_schema};
}

}  // namespace clpersona::tools
