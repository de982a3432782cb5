#include "tools/html/catalogue_data.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "persona/model/capabilities.hpp"
#include "persona/model/minimums.hpp"
#include "persona/model/summary.hpp"
#include "support/format.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "tools/html/device_facts.hpp"
#include "tools/html/fact_reference.hpp"
#include "tools/report/flat_profile.hpp"

namespace clpersona::tools {
namespace {

/// A list without repetitions, whose members are referred to by position.
class InternedTexts {
 public:
  std::size_t position(const std::string& text) {
    const auto [found, is_new] = positions_.try_emplace(text, texts_.size());
    if (is_new) texts_.push_back(printable(text));
    return found->second;
  }
  const std::vector<std::string>& texts() const { return texts_; }

 private:
  std::unordered_map<std::string, std::size_t> positions_;
  std::vector<std::string> texts_;
};

/// Every fact, with the set of devices that has each of its values and marks.
class FactTable {
 public:
  void add(const DeviceFact& fact, std::size_t device) {
    Column& column = columns_[{fact.kind, fact.name}];
    add_to_set(column.values[{fact.value, fact.number, fact.is_error}], device);
    if (!fact.inferred.empty()) add_to_set(column.marks[fact.inferred], device);
  }

  void write_to(OrderedJson& data) const {
    InternedTexts texts;
    InternedTexts sets;
    OrderedJson& kinds = data["facts"] = OrderedJson::object();
    for (const auto& [key, column] : columns_) {
      OrderedJson values = OrderedJson::array();
      for (const auto& [value, set] : column.values) {
        const auto& [content, number, is_error] = value;
        OrderedJson row = OrderedJson::array({sets.position(set), content_json(content, texts)});
        if (number) row.push_back(*number);
        if (is_error) row.push_back(nullptr);
        values.push_back(std::move(row));
      }
      OrderedJson marks = OrderedJson::array();
      for (const auto& [mark, set] : column.marks) {
        marks.push_back({sets.position(set), texts.position(mark)});
      }
      kinds[std::string(key.first)].push_back(
          {texts.position(key.second), std::move(values), std::move(marks)});
    }
    data["texts"] = texts.texts();
    data["sets"] = sets.texts();
  }

 private:
  using Content = decltype(DeviceFact::value);
  struct Column {
    std::map<std::tuple<Content, std::optional<std::uint64_t>, bool>, std::string> values;
    std::map<std::string, std::string> marks;
  };

  /// A set is a string of hexadecimal digits, each for four devices.
  static void add_to_set(std::string& set, std::size_t device) {
    constexpr std::string_view digits = "0123456789abcdef";
    set.resize(std::max(set.size(), device / 4 + 1), '0');
    char& digit = set[device / 4];
    digit = digits[digits.find(digit) | 1U << device % 4];
  }

  static OrderedJson content_json(const Content& content, InternedTexts& texts) {
    if (const auto* text = std::get_if<std::string>(&content)) return texts.position(*text);
    OrderedJson items = OrderedJson::array();
    for (const std::string& item : std::get<1>(content)) items.push_back(texts.position(item));
    return items;
  }

  std::map<std::pair<std::string_view, std::string>, Column> columns_;
};

std::string site_device_type(const persona::Device& device) {
  constexpr std::pair<cl_device_type, const char*> types[] = {
      {CL_DEVICE_TYPE_GPU, "GPU"},
      {CL_DEVICE_TYPE_CPU, "CPU"},
      {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
      {CL_DEVICE_TYPE_CUSTOM, "custom"}};
  std::vector<std::string> names;
  for (const auto& [bit, name] : types) {
    if ((device.info.number(CL_DEVICE_TYPE) & bit) != 0) names.emplace_back(name);
  }
  return join(names, ", ");
}

OrderedJson site_device_json(const persona::Device& device, std::size_t number) {
  const int version = opencl_version(device);
  return {{"number", number},
          {"title", printable(device_title(device))},
          {"vendor", printable(vendor_name(device))},
          {"type", site_device_type(device)},
          {"version", version != 0 ? persona::version_title(version) : ""},
          {"driver", printable(trim(device.info.text(CL_DRIVER_VERSION)))},
          {"programs", device.programs.size()}};
}

OrderedJson site_persona_json(const persona::Profile& profile, OrderedJson platforms) {
  const persona::Origin& origin = profile.origin;
  OrderedJson notes = OrderedJson::array();
  for (const std::string& note : origin.notes) notes.push_back(printable(note));
  return {{"name", printable(profile.name)},
          {"description", printable(profile.description)},
          {"origin", persona::origin_kind_names.at(static_cast<std::size_t>(origin.kind))},
          {"date", printable(origin.date)},
          {"os", printable(origin.os)},
          {"source", printable(origin.source)},
          {"credit", printable(origin.credit)},
          {"notes", std::move(notes)},
          {"platforms", std::move(platforms)}};
}

/// Which version or extension defines the query, and the minimums that apply to these devices.
std::string query_specification(const persona::Query& query,
                                const std::vector<const persona::Device*>& devices) {
  std::vector<std::string> sources = split(query.extensions);
  if (query.since != 0) {
    sources.insert(sources.begin(), "OpenCL " + persona::version_title(query.since));
  }
  std::string text = sources.empty() ? "" : format("Defined by {}.", join(sources, " and by "));
  if (query.scope != persona::Scope::device || query.type.form != persona::Form::number)
    return text;
  std::set<std::uint64_t> minimums;
  for (const persona::Device* device : devices) {
    if (const auto minimum = specified_minimum(*device, query.id)) minimums.insert(*minimum);
  }
  if (minimums.empty()) return text;
  const auto shown = [&](std::uint64_t number) {
    const std::string bytes = persona::number_bytes(number, query.type.width);
    return answer_entry(query.scope, query.id, persona::value_answer(bytes)).text;
  };
  text += " Where a minimum applies to these devices, it is ";
  if (minimums.size() == 1) return text + shown(*minimums.begin()) + '.';
  return text + format("from {} to {}, depending on the device.", shown(*minimums.begin()),
                       shown(*minimums.rbegin()));
}

OrderedJson reference_json(const std::vector<const persona::Device*>& devices) {
  OrderedJson descriptions = OrderedJson::array();
  OrderedJson topic_notes = OrderedJson::object();
  for (const FactDescription& fact : fact_reference()) {
    descriptions.push_back({fact.kind, fact.name, fact.meaning, fact.expected, fact.topic});
    if (!fact.topic_note.empty()) {
      topic_notes[format("{} {}", fact.kind, fact.topic)] = fact.topic_note;
    }
  }
  OrderedJson queries = OrderedJson::object();
  for (const persona::Scope scope : {persona::Scope::platform, persona::Scope::device}) {
    for (const persona::Query& query : queries_of(scope)) {
      queries[std::string(query.name)] = query_specification(query, devices);
    }
  }
  return {{"descriptions", descriptions}, {"topicNotes", topic_notes}, {"queries", queries}};
}

}  // namespace

std::string catalogue_data(const std::vector<persona::SelectedPersona>& personas,
                           const persona::Filter& filter) {
  OrderedJson data{{"personas", OrderedJson::array()}};
  FactTable table;
  std::vector<const persona::Device*> shown;
  for (const auto& [entry, profile] : personas) {
    OrderedJson platforms = OrderedJson::array();
    std::size_t next_number = 0;
    for (const persona::Platform& platform : profile.platforms) {
      OrderedJson devices = OrderedJson::array();
      for (const persona::Device& device : platform.devices) {
        const std::size_t number = next_number++;
        if (!filter.matches(profile, platform, device)) continue;
        for (const DeviceFact& fact : device_facts(platform, device)) table.add(fact, shown.size());
        shown.push_back(&device);
        devices.push_back(site_device_json(device, number));
      }
      platforms.push_back({{"name", printable(trim(platform.info.text(CL_PLATFORM_NAME)))},
                           {"version", printable(trim(platform.info.text(CL_PLATFORM_VERSION)))},
                           {"isInferred", !platform.info[CL_PLATFORM_NAME].inferred.empty() ||
                                              !platform.info[CL_PLATFORM_VERSION].inferred.empty()},
                           {"leftOut", platform.devices.size() - devices.size()},
                           {"devices", devices}});
    }
    data["personas"].push_back(site_persona_json(profile, std::move(platforms)));
  }
  table.write_to(data);
  data["reference"] = reference_json(shown);
  return data.dump(-1, ' ', /*ensure_ascii=*/true, OrderedJson::error_handler_t::replace);
}

}  // namespace clpersona::tools
