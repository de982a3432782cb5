#include "tools/explain/answer_differences.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "persona/edit/assignment.hpp"
#include "persona/edit/related_answers.hpp"
#include "persona/edit/related_features.hpp"
#include "persona/json/answer_json.hpp"
#include "persona/json/value_text.hpp"
#include "persona/model/capabilities.hpp"
#include "persona/model/language.hpp"
#include "persona/spec/functions.hpp"
#include "support/text.hpp"
#include "tools/explain/format_differences.hpp"
#include "tools/report/flat_profile.hpp"

namespace clpersona::tools {
namespace {

using persona::Answer;
using persona::Answers;
using persona::Scope;

bool lists_names(Scope scope, cl_uint id) {
  if (scope == Scope::platform)
    return id == CL_PLATFORM_EXTENSIONS || id == CL_PLATFORM_EXTENSIONS_WITH_VERSION;
  return id == CL_DEVICE_EXTENSIONS || id == CL_DEVICE_EXTENSIONS_WITH_VERSION ||
         id == CL_DEVICE_OPENCL_C_FEATURES;
}

bool is_off(const Answer& answer) {
  return !answer.ok() || answer.bytes.find_first_not_of('\0') == std::string::npos;
}

/// The listed queries for which an edit can set the answer of every side.
std::set<cl_uint> settable_queries(Scope scope, std::initializer_list<const Answers*> sides) {
  std::set<cl_uint> ids;
  for (const Answers* answers : sides) {
    for (const auto& [id, answer] : answers->listed) {
      const persona::Form form = persona::query_type(scope, id).form;
      const bool has_name = scope == Scope::device || persona::find_query(scope, id) != nullptr;
      const auto has_handle = [&, id = id](const Answers* side) {
        return (form == persona::Form::platform || form == persona::Form::device) &&
               !is_off((*side)[id]);
      };
      if (has_name && std::ranges::none_of(sides, has_handle)) ids.insert(id);
    }
  }
  return ids;
}

bool is_same_value(const Answer& one, const Answer& other) {
  return one.error == other.error && one.driver_failure == other.driver_failure &&
         (!one.ok() || one.bytes == other.bytes);
}

/// With all that a program can notice, and no mark.
Answer whole_answer(const Answers& answers, cl_uint id) {
  Answer answer = answers[id];
  answer.buffers = answer.buffers.value_or(answers.buffers);
  answer.inferred.clear();
  return answer;
}

std::string json_assignment(Scope scope, cl_uint id, const Answer& answer) {
  const OrderedJson value = persona::answer_json(persona::query_type(scope, id), answer);
  return format("{}={}", persona::query_name(scope, id),
                json_line(value.is_object() ? value : OrderedJson{{"value", value}}));
}

Difference answer_difference(Scope scope, cl_uint id, const Answer& good, const Answer& bad) {
  const std::string name = persona::query_name(scope, id);
  Difference difference{.kind = Difference::Kind::answer,
                        .name = name,
                        .good = {answer_entry(scope, id, good).text, good.inferred},
                        .bad = {answer_entry(scope, id, bad).text, bad.inferred},
                        .assignments = {answer_assignment(scope, id, bad)},
                        .words = {name},
                        .queries = {id}};
  if (const persona::Query* query = persona::find_query(scope, id))
    difference.words.emplace_back(query->other_name);
  return difference;
}

/// Lists of extensions are compared item by item, and so are left out.
bool differs_by_hand(const Answers& good, const Answers& bad, cl_uint id) {
  return (persona::is_hand_edit(good[id].inferred) || persona::is_hand_edit(bad[id].inferred)) &&
         !is_same_value(good[id], bad[id]) && !lists_names(Scope::device, id);
}

/// The answers that change along with these.
std::vector<cl_uint> changed_along(const Answers& before, const Answers& after,
                                   const std::set<std::string>& unwanted) {
  persona::Platform earlier;
  earlier.devices.emplace_back().info = before;
  persona::Platform later;
  later.devices.emplace_back().info = after;
  update_related_answers(earlier, later, {}, {unwanted});
  std::vector<cl_uint> ids;
  for (const auto& [id, answer] : later.devices[0].info.listed) {
    if (!is_same_value(answer, after[id])) ids.push_back(id);
  }
  return ids;
}

Difference feature_difference(Scope scope, const std::string& name, bool is_added,
                              const Answers& good, const Answers& bad) {
  const bool is_device = scope == Scope::device;
  const bool is_c_feature = name.starts_with("__opencl_c_");
  const cl_uint extensions = is_device ? CL_DEVICE_EXTENSIONS : CL_PLATFORM_EXTENSIONS;
  const cl_uint list = is_c_feature ? CL_DEVICE_OPENCL_C_FEATURES : extensions;
  Difference difference{
      .kind = is_device ? Difference::Kind::feature : Difference::Kind::platform_feature,
      .name = name,
      .good = {is_added ? "not offered" : "offered", good[list].inferred},
      .bad = {is_added ? "offered" : "not offered", bad[list].inferred},
      .assignments = {format("{}{}={}{}", persona::query_name(scope, list), is_added ? '+' : '-',
                             name, is_added && is_c_feature ? " 3.0.0" : "")},
      .unwanted = is_device && !is_added ? name : "",
      .words = {name},
      .queries = {list}};
  if (!is_device) return difference;
  if (!is_added) difference.queries = changed_along(good, good, {name});
  for (const persona::Function& function : persona::all_functions()) {
    if (function.extension == name) difference.words.emplace_back(function.name);
  }
  return difference;
}

/// Host code and findings know these features by a query, as do devices before OpenCL 3.0.
void name_by_query(Difference& feature, const Answers& good, const Answers& bad) {
  constexpr std::pair<std::string_view, cl_uint> queries[] = {
      {"__opencl_c_images", CL_DEVICE_IMAGE_SUPPORT}, {"__opencl_c_pipes", CL_DEVICE_PIPE_SUPPORT}};
  for (const auto& [name, id] : queries) {
    if (name != feature.name || is_off(good[id]) == is_off(bad[id])) continue;
    const Difference answer = answer_difference(Scope::device, id, good[id], bad[id]);
    std::tie(feature.name, feature.good, feature.bad) =
        std::tie(answer.name, answer.good, answer.bad);
    feature.unwanted.clear();
    feature.short_assignment = answer.assignments[0];
    feature.words.push_back(answer.name);
    feature.queries.push_back(id);
  }
}

std::set<std::string> listed_features(Scope scope, const Answers& answers, bool with_c_features) {
  const std::vector<std::string> extensions =
      split(answers.text(scope == Scope::device ? CL_DEVICE_EXTENSIONS : CL_PLATFORM_EXTENSIONS));
  std::set<std::string> names(extensions.begin(), extensions.end());
  for (const persona::NameVersion& item : answers.name_versions(CL_DEVICE_OPENCL_C_FEATURES)) {
    if (with_c_features && item.name.starts_with("__opencl_c_")) names.insert(item.name);
  }
  return names;
}

void add_query_handling(const std::string& prefix, const Answers& good, const Answers& bad,
                        Differences& differences) {
  const auto add = [&](const std::string& name, const std::string& from, const std::string& to) {
    if (from != to)
      differences.push_back(
          plain_difference(Difference::Kind::detail, prefix + name, {from}, {to}));
  };
  const OrderedJson from = param_size_handling_json(good.buffers);
  const OrderedJson to = param_size_handling_json(bad.buffers);
  for (const std::string key : {"short", "short_size", "short_filled", "long_zeroed", "empty"}) {
    const auto text = [&](const OrderedJson& object) {
      const OrderedJson value = object.value(key, OrderedJson("CL_SUCCESS"));
      return value.is_string() ? value.get<std::string>() : value.dump();
    };
    add("buffers@" + key, text(from), text(to));
  }
  const auto others = [](const Answer& answer) {
    return answer.ok() ? json_line({{"bytes", to_hex(answer.bytes)}})
                       : persona::error_name(answer.error);
  };
  add("other_queries", others(good.others), others(bad.others));
}

/// A launch that exceeds such limits of each dimension also exceeds that of the whole work-group,
/// whichever the driver checks first.
bool item_sizes_follow_group_size(const Answers& good, const Answers& bad) {
  const std::uint64_t limit = bad.number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const auto is_only_capped = [&](std::uint64_t from, std::uint64_t to) {
    return to >= std::min(from, limit);
  };
  return limit < good.number(CL_DEVICE_MAX_WORK_GROUP_SIZE) &&
         std::ranges::equal(good.numbers(CL_DEVICE_MAX_WORK_ITEM_SIZES),
                            bad.numbers(CL_DEVICE_MAX_WORK_ITEM_SIZES), is_only_capped);
}

Differences plain_answer_differences(Scope scope, Sides<Answers> sides) {
  Differences differences;
  for (const cl_uint id : settable_queries(scope, {&sides.good, &sides.bad})) {
    const Answer& bad = sides.bad[id];
    if (is_same_value(sides.good[id], bad) || is_same_value(sides.reached[id], bad)) continue;
    if (lists_names(scope, id) && sides.good.has(id) && bad.ok()) continue;
    Difference& difference =
        differences.emplace_back(answer_difference(scope, id, sides.good[id], bad));
    if (scope != Scope::device) continue;
    Answers edited = sides.good;
    edited.listed[id] = bad;
    difference.reach = changed_along(sides.good, edited, {}).size();
    if (!item_sizes_follow_group_size(sides.good, sides.bad)) continue;
    if (id == CL_DEVICE_MAX_WORK_GROUP_SIZE)
      difference.words.emplace_back("CL_DEVICE_MAX_WORK_ITEM_SIZES");
    if (id == CL_DEVICE_MAX_WORK_ITEM_SIZES) {
      difference.words.clear();
      difference.reach = SIZE_MAX;
    }
  }
  add_query_handling(scope == Scope::platform ? "platform_" : "", sides.good, sides.bad,
                     differences);
  return differences;
}

Differences remaining_answers(Scope scope, Sides<Answers> sides) {
  Differences differences;
  for (const cl_uint id : settable_queries(scope, {&sides.reached, &sides.bad})) {
    const Answer bad = whole_answer(sides.bad, id);
    if (whole_answer(sides.reached, id) == bad) continue;
    Difference& difference =
        differences.emplace_back(answer_difference(scope, id, sides.good[id], sides.bad[id]));
    difference.kind = Difference::Kind::detail;
    if (!is_same_value(sides.reached[id], bad)) continue;
    const auto exact = [&](const Answer& answer) {
      return json_line(persona::answer_json(persona::query_type(scope, id), answer));
    };
    difference.assignments = {json_assignment(scope, id, bad)};
    difference.good.text = exact(whole_answer(sides.good, id));
    difference.bad.text = exact(bad);
  }
  return differences;
}

std::string device_list_text(const persona::DeviceList& list) {
  if (list.error == CL_SUCCESS) return join(split(json_line(list.positions), "[], "), ",");
  if (!list.count_on_error) return persona::error_name(list.error);
  return json_line({{"error", persona::error_name(list.error)}, {"count", *list.count_on_error}});
}

/// The list with the names that both machines offer put back. Empty if it has them all.
std::optional<Answer> with_shared_names(Scope scope, cl_uint id, Sides<Answers> sides) {
  const bool is_text = persona::query_type(scope, id).form == persona::Form::text;
  const auto items = [&](const Answers& answers) {
    if (!is_text) return answers.name_versions(id);
    std::vector<persona::NameVersion> names;
    for (const std::string& name : split(answers.text(id))) names.push_back({name});
    return names;
  };
  const std::set<std::string> wanted = offered_names(scope, sides.bad);
  const std::vector<persona::NameVersion> present = items(sides.reached);
  std::vector<std::string> lost;
  for (const persona::NameVersion& item : items(sides.good)) {
    if (!wanted.contains(item.name) ||
        std::ranges::count(present, item.name, &persona::NameVersion::name) != 0)
      continue;
    lost.push_back(is_text ? item.name + ' ' : name_version_bytes(item));
  }
  if (lost.empty() || !sides.reached.has(id)) return std::nullopt;
  return persona::value_answer(join(lost, "") + sides.reached[id].bytes);
}

}  // namespace

std::string answer_assignment(Scope scope, cl_uint id, const Answer& answer) {
  const Answer bare{
      .error = answer.error, .bytes = answer.bytes, .driver_failure = answer.driver_failure};
  const persona::ValueType type = persona::query_type(scope, id);
  const std::string text = persona::answer_text(type, bare);
  try {
    if (printable_line(text) == text && is_same_value(persona::parse_answer(type, text), bare))
      return format("{}={}", persona::query_name(scope, id), text);
  } catch (const Error&) {
    // The value has no plain form.
  }
  return json_assignment(scope, id, bare);
}

Differences feature_differences(Scope scope, const Answers& good, const Answers& bad) {
  // A device older than OpenCL 3.0 has features although it lists none.
  const bool with_c_features = scope == Scope::device && good.has(CL_DEVICE_OPENCL_C_FEATURES) &&
                               bad.has(CL_DEVICE_OPENCL_C_FEATURES);
  const std::set<std::string> from = listed_features(scope, good, with_c_features);
  const std::set<std::string> to = listed_features(scope, bad, with_c_features);
  std::vector<std::string> names;
  std::ranges::set_symmetric_difference(from, to, std::back_inserter(names));
  Differences differences;
  for (const std::string& name : names) {
    const std::string twin(persona::equivalent_feature_name(name));
    const bool has_twin =
        std::ranges::count(names, twin) != 0 && to.contains(twin) == to.contains(name);
    if (has_twin && name.starts_with("__")) continue;
    Difference& difference =
        differences.emplace_back(feature_difference(scope, name, to.contains(name), good, bad));
    difference.reach = difference.queries.size() + (name.starts_with("__") ? 1 : 0);
    name_by_query(difference, good, bad);
    if (!has_twin) continue;
    difference.short_assignment = difference.assignments[0];
    difference.words.push_back(twin);
    difference.assignments.push_back(
        feature_difference(scope, twin, to.contains(twin), good, bad).assignments[0]);
  }
  return differences;
}

std::optional<persona::Device> with_hand_edits(const persona::Device& good,
                                               const persona::Device& bad) {
  persona::QueryIds ids;
  for (const Answers* answers : {&good.info, &bad.info}) {
    for (const auto& [id, answer] : answers->listed) {
      if (persona::is_hand_edit(answer.inferred) && differs_by_hand(good.info, bad.info, id))
        ids.insert(id);
    }
  }
  if (ids.empty()) return std::nullopt;
  persona::Platform earlier;
  earlier.devices.push_back(good);
  persona::Platform later = earlier;
  for (const cl_uint id : ids) later.devices[0].info.listed[id] = bad.info[id];
  persona::ExplicitAnswers explicit_answers;
  explicit_answers.devices[0] = ids;
  update_related_answers(earlier, later, explicit_answers);
  return std::move(later.devices[0]);
}

Differences answer_differences(Sides<persona::Platform> sides) {
  Differences differences = plain_answer_differences(
      Scope::platform, {sides.good.info, sides.reached.info, sides.bad.info});
  const auto names = [](const persona::Platform& platform) {
    return std::set(platform.extension_functions.names.begin(),
                    platform.extension_functions.names.end());
  };
  const std::set<std::string> offered = names(sides.bad);
  std::vector<std::string> changed;
  std::ranges::set_symmetric_difference(names(sides.reached), offered, std::back_inserter(changed));
  for (const std::string& name : changed) {
    differences.push_back(item_difference(
        Difference::Kind::function, "extension_functions", name, offered.contains(name),
        sides.good.extension_functions.inferred, sides.bad.extension_functions.inferred));
  }
  return differences;
}

Differences answer_differences(Sides<persona::Device> sides) {
  Differences differences = plain_answer_differences(
      Scope::device, {sides.good.info, sides.reached.info, sides.bad.info});
  // The edit is the cause, and not the answers that were kept in step with it.
  if (const std::optional<persona::Device> edited = with_hand_edits(sides.good, sides.bad)) {
    std::erase_if(differences, [&](const Difference& difference) {
      if (difference.queries.empty()) return false;
      const cl_uint id = difference.queries[0];
      return !differs_by_hand(sides.good.info, sides.bad.info, id) &&
             is_same_value(edited->info[id], sides.bad.info[id]);
    });
  }
  if (sides.bad.info.number(CL_DEVICE_IMAGE_SUPPORT) != 0) {
    std::ranges::move(format_differences(sides.reached.image_formats, sides.bad.image_formats),
                      std::back_inserter(differences));
  }
  return differences;
}

Differences remaining_differences(Sides<persona::Platform> sides) {
  Differences differences =
      remaining_answers(Scope::platform, {sides.good.info, sides.reached.info, sides.bad.info});
  std::set<cl_device_type> types;
  for (const persona::Platform* platform : {&sides.reached, &sides.bad}) {
    for (const auto& [type, list] : platform->device_lists) types.insert(type);
  }
  for (const cl_device_type type : types) {
    const std::string bad = device_list_text(devices_of_type(sides.bad, type));
    if (device_list_text(devices_of_type(sides.reached, type)) == bad) continue;
    const std::string flags = flags_text(persona::Symbols::device_type, type);
    Difference& difference = differences.emplace_back(
        plain_difference(Difference::Kind::detail, "device_lists@" + flags,
                         {device_list_text(devices_of_type(sides.good, type))}, {bad}));
    difference.words = {flags};
  }
  return differences;
}

Differences remaining_differences(Sides<persona::Device> sides) {
  Differences differences =
      remaining_answers(Scope::device, {sides.good.info, sides.reached.info, sides.bad.info});
  std::ranges::move(
      remaining_format_differences(sides.reached.image_formats, sides.bad.image_formats),
      std::back_inserter(differences));
  return differences;
}

std::vector<std::string> answer_corrections(Scope scope, Sides<Answers> sides) {
  std::vector<std::string> assignments;
  for (const cl_uint id : settable_queries(scope, {&sides.good, &sides.reached, &sides.bad})) {
    const Answer& reached = sides.reached[id];
    if (!reached.inferred.starts_with("follows") || is_same_value(reached, sides.good[id]) ||
        is_same_value(reached, sides.bad[id]) || (is_off(reached) && is_off(sides.bad[id])))
      continue;
    if (!lists_names(scope, id) || !reached.ok()) {
      // What was wrongly switched off stays as it was, so that it remains a difference of its own.
      assignments.push_back(
          answer_assignment(scope, id, (is_off(reached) ? sides.good : sides.bad)[id]));
    } else if (const std::optional<Answer> list = with_shared_names(scope, id, sides)) {
      assignments.push_back(answer_assignment(scope, id, *list));
    }
  }
  return assignments;
}

}  // namespace clpersona::tools
