#include "persona/edit/answer_edits.hpp"

#include <nlohmann/json.hpp>

#include "persona/json/answer_json.hpp"
#include "persona/json/profile_reader.hpp"
#include "persona/json/value_text.hpp"
#include "persona/model/capabilities.hpp"
#include "persona/model/language.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

using Operation = Assignment::Operation;

std::vector<std::string> list_elements(const ValueType& type, const std::string& bytes) {
  std::vector<std::string> elements;
  for (std::size_t at = 0; type.width != 0 && at < bytes.size(); at += type.width)
    elements.push_back(bytes.substr(at, type.width));
  return elements;
}

std::string bytes_with(const ValueType& type, const std::string& previous,
                       const std::string& added) {
  if (type.is_list) return previous + added;
  if (type.form == Form::flags)
    return number_bytes(bytes_number(previous) | bytes_number(added), type.width);
  const std::string_view text = bytes_text(previous);
  const std::string_view word = trim(bytes_text(added));
  if (std::ranges::count(split(text), word) != 0) return previous;
  return text_bytes(text.ends_with(' ') ? format("{}{} ", text, word)
                                        : std::string(trim(format("{} {}", text, word))));
}

std::string bytes_without(const ValueType& type, const std::string& previous,
                          const std::string& removed) {
  if (!type.is_list && type.form == Form::flags)
    return number_bytes(bytes_number(previous) & ~bytes_number(removed), type.width);
  const auto items = [&](const std::string& bytes) {
    return type.is_list ? list_elements(type, bytes) : split(bytes_text(bytes));
  };
  std::vector<std::string> kept = items(previous);
  const std::size_t count = kept.size();
  Assignment{.operation = Operation::remove}.change(kept, items(removed));
  if (kept.size() == count) return previous;
  if (type.is_list) return join(kept, "");
  // Programs search for "name ", so a driver's trailing space matters.
  if (bytes_text(previous).ends_with(' ')) kept.emplace_back();
  return text_bytes(join(kept, " "));
}

/// Each item is a name, which stands for all its versions, or a name with one version.
Answer without_versioned_names(const Assignment& assignment, const ValueType& type, Answer answer) {
  if (!answer.ok()) return answer;
  std::vector<std::string> kept = list_elements(type, answer.bytes);
  std::set<std::string> items;
  for (const std::string& item : split(assignment.value, ",")) items.emplace(trim(item));
  std::erase_if(kept, [&](const std::string& bytes) {
    if (bytes.size() != type.width) return false;
    const NameVersion listed = bytes_name_version(bytes);
    return items.contains(listed.name) ||
           items.contains(format("{} {}", listed.name, version_text(listed.version)));
  });
  answer.bytes = join(kept, "");
  answer.inferred = edit_mark;
  return answer;
}

Answer assigned_answer(const Assignment& assignment, const ValueType& type,
                       const Answer& previous) {
  const bool removes = assignment.operation == Operation::remove;
  if (removes && type.form == Form::name_version)
    return without_versioned_names(assignment, type, previous);
  Answer answer = parse_answer(type, assignment.value);
  if ((type.form == Form::platform || type.form == Form::device) &&
      answer.bytes.find_first_not_of('\0') != std::string::npos) {
    fail("{} returns handles, which only a profile can change", assignment.name);
  }
  answer.inferred = edit_mark;
  if (!answer.buffers) answer.buffers = previous.buffers;
  if (assignment.operation != Operation::replace) {
    if (!type.is_list && type.form != Form::text && type.form != Form::flags) {
      fail("{} a list, text or flags, and {} is none of these",
           removes ? "-= removes from" : "+= adds to", assignment.name);
    }
    if (removes && !(previous.ok() && answer.ok())) return previous;
    if (previous.ok() && answer.ok()) {
      answer.bytes = (removes ? bytes_without : bytes_with)(type, previous.bytes, answer.bytes);
      if (answer.bytes == previous.bytes) return previous;
    }
  }
  if (answer.bytes.size() > max_answer_bytes)
    fail("exceeds the limit of {}", byte_size(max_answer_bytes));
  return answer;
}

/// The lists that the parts of the name select. A list that is named in full is created if need be.
std::vector<ImageUse> selected_uses(const Assignment& assignment, ImageFormats& formats) {
  std::optional<cl_mem_object_type> type;
  std::optional<cl_mem_flags> access;
  for (const std::string& part : assignment.parts()) {
    if (lower_case(part).starts_with("cl_mem_object")) {
      type = static_cast<cl_mem_object_type>(parse_symbol(Symbols::mem_object_type, part));
    } else {
      access = parse_flags(Symbols::mem_flags, part);
    }
  }
  if (type && access && !formats.lists.contains({*type, *access})) {
    const FormatList* usual = find_format_list(formats, {*type, *access});
    formats.lists[{*type, *access}] = usual != nullptr ? *usual : FormatList();
    if (formats.lists.size() > max_format_lists)
      fail("exceeds the limit of {} lists", max_format_lists);
  }
  std::vector<ImageUse> uses;
  for (const auto& [use, list] : formats.lists) {
    if (type.value_or(use.type) == use.type && access.value_or(use.access) == use.access)
      uses.push_back(use);
  }
  return uses;
}

}  // namespace

void assign_query(const Assignment& assignment, Scope scope, cl_uint id, Profile& profile,
                  std::vector<ExplicitAnswers>& explicit_answers) {
  if (scope != Scope::work_group && !assignment.kernel.empty()) {
    fail("\"{}\" is not a {} number", assignment.kernel,
         scope == Scope::device ? "device" : "platform");
  }
  const std::string kernel = assignment.kernel.empty() ? "*" : assignment.kernel;
  if (scope == Scope::work_group && assignment.is("default")) {
    assignment.refuse_list_operation();
    return for_each_device(assignment, profile, [&](Device& device, auto, auto) {
      if (device.kernels.contains(kernel)) device.kernels[kernel].info.erase(id);
    });
  }
  const ValueType type = query_type(scope, id);
  const Answer alone = assigned_answer(assignment, type, {});  // even if there is no device
  if (scope == Scope::platform) {
    return for_each_platform(assignment, profile, [&](Platform& platform, std::size_t at) {
      platform.info.listed[id] = assigned_answer(assignment, type, platform.info[id]);
      explicit_answers[at].platform.insert(id);
    });
  }
  if (scope == Scope::work_group && assignment.operation == Operation::remove)
    fail("-= cannot change the answer of a kernel");
  for_each_device(assignment, profile, [&](Device& device, std::size_t at, std::size_t index) {
    if (scope == Scope::work_group) {
      device.kernels[kernel].info[id] = alone;
      return;
    }
    device.info.listed[id] = assigned_answer(assignment, type, device.info[id]);
    explicit_answers[at].devices[index].insert(id);
  });
}

void assign_other_queries(const Assignment& assignment, Answers& answers) {
  assignment.refuse_parts();
  assignment.refuse_list_operation();
  answers.others = assigned_answer(assignment, {}, {});
}

void assign_buffers(const Assignment& assignment, Answers& answers) {
  assignment.refuse_list_operation();
  const std::vector<std::string> parts = assignment.parts();
  if (parts.size() != 1) fail("expected one key, as in {}@long_zeroed", assignment.base_name());
  Json object = param_size_handling_json(answers.buffers);
  const std::string key = lower_case(parts[0]);
  const std::optional<bool> truth = parse_truth(trim(assignment.value));
  object[key] = truth ? Json(*truth) : Json(trim(assignment.value));
  if (key == "empty" && assignment.is("CL_SUCCESS")) object.erase(key);
  answers.buffers = read_param_size_handling(Node(object, "buffers"));
}

void assign_device_list(const Assignment& assignment, Platform& platform) {
  assignment.refuse_list_operation();
  const std::vector<std::string> parts = assignment.parts();
  if (parts.size() != 1) fail("expected one type, as in device_lists@CL_DEVICE_TYPE_DEFAULT");
  const cl_device_type type = parse_flags(Symbols::device_type, parts[0]);
  if (assignment.is("default")) {
    platform.device_lists.erase(type);
    return;
  }
  const std::string value(trim(assignment.value));
  Json list = Json::array();
  if (value.starts_with('{')) {
    list = parse_json_object(value);
  } else if (is_error_name(value)) {
    list = {{"error", value}};
  } else {
    for (const std::string& word : split(value, ", ")) {
      const auto position = parse_unsigned(word);
      list.push_back(position ? Json(*position) : Json(word));
    }
  }
  platform.device_lists[type] = read_device_list(Node(list, "the value"), platform.devices.size());
}

void assign_extension_functions(const Assignment& assignment, Platform& platform) {
  assignment.refuse_parts();
  const std::vector<std::string> names = split(assignment.value, ", ");
  for (const std::string& name : names) {
    if (!is_identifier(name)) fail("\"{}\" is not the name of a function", name);
  }
  assignment.change(platform.extension_functions.names, names);
  constexpr std::size_t max_functions = 4096;
  if (platform.extension_functions.names.size() > max_functions)
    fail("exceeds the limit of {} functions", max_functions);
  platform.extension_functions.inferred = edit_mark;
}

void assign_image_formats(const Assignment& assignment, Device& device) {
  const bool replaces = assignment.operation == Operation::replace;
  const bool erases = replaces && assignment.is("default");
  FormatList given;
  if (replaces && is_error_name(trim(assignment.value))) {
    given.error = parse_error_code(trim(assignment.value));
  } else if (!erases) {
    for (const std::string& item : split(assignment.value, ","))
      given.formats.push_back(parse_image_format(item));
  }
  ImageFormats& formats = device.image_formats;
  for (const ImageUse& use : selected_uses(assignment, formats)) {
    FormatList& list = formats.lists[use];
    if (replaces) list = given;
    // A list that fails as a whole gains a format only if it was named.
    if (assignment.operation == Operation::add && assignment.parts().size() > 1) list.error = 0;
    assignment.change(list.formats, given.formats);
    if (list.formats.size() > max_list_formats)
      fail("exceeds the limit of {} formats", max_list_formats);
    if (erases) formats.lists.erase(use);
  }
  formats.from.clear();
  formats.inferred = edit_mark;
}

}  // namespace clpersona::persona
