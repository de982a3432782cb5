#include "mockicd/core/guesses.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"
#include "mockicd/core/hooks.hpp"
#include "mockicd/core/machine.hpp"
#include "persona/edit/assignment.hpp"
#include "persona/model/capabilities.hpp"
#include "persona/spec/symbols.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

using persona::Rule;

/// A call that needs more than this fails on every device.
constexpr std::uint64_t max_plausible_limit = std::uint64_t{1} << 48;

/// The rules that apply because of what an answer lacks.
struct LackingAnswer {
  Rule rule;
  cl_uint query;
  std::string_view change;
};

constexpr std::string_view with_svm = "+=CL_DEVICE_SVM_COARSE_GRAIN_BUFFER";
constexpr std::string_view with_system_svm = "+=CL_DEVICE_SVM_FINE_GRAIN_SYSTEM";

constexpr LackingAnswer lacking_answers[] = {
    {Rule::image_unsupported, CL_DEVICE_IMAGE_SUPPORT, "=true"},
    {Rule::sampler_unsupported, CL_DEVICE_IMAGE_SUPPORT, "=true"},
    {Rule::image_2d_from_buffer_unsupported, CL_DEVICE_EXTENSIONS, "+=cl_khr_image2d_from_buffer"},
    {Rule::queue_priority_unsupported, CL_DEVICE_EXTENSIONS, "+=cl_khr_priority_hints"},
    {Rule::queue_throttle_unsupported, CL_DEVICE_EXTENSIONS, "+=cl_khr_throttle_hints"},
    {Rule::queue_out_of_order_unsupported, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
     "+=CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"},
    {Rule::queue_on_device_unsupported, CL_DEVICE_MAX_ON_DEVICE_QUEUES, "=1"},
    {Rule::native_kernel_unsupported, CL_DEVICE_EXECUTION_CAPABILITIES, "+=CL_EXEC_NATIVE_KERNEL"},
    {Rule::launch_uneven_group_unsupported, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, "=true"},
    {Rule::svm_unsupported, CL_DEVICE_SVM_CAPABILITIES, with_svm},
    {Rule::svm_command_unsupported, CL_DEVICE_SVM_CAPABILITIES, with_svm},
    {Rule::argument_svm_unsupported, CL_DEVICE_SVM_CAPABILITIES, with_svm},
    {Rule::exec_info_unsupported, CL_DEVICE_SVM_CAPABILITIES, with_svm},
    {Rule::svm_fine_grain_unsupported, CL_DEVICE_SVM_CAPABILITIES,
     "+=CL_DEVICE_SVM_FINE_GRAIN_BUFFER"},
    {Rule::svm_atomics_unsupported, CL_DEVICE_SVM_CAPABILITIES, "+=CL_DEVICE_SVM_ATOMICS"},
    {Rule::exec_info_system_svm_unsupported, CL_DEVICE_SVM_CAPABILITIES, with_system_svm},
    {Rule::launch_system_pointer_unsupported, CL_DEVICE_SVM_CAPABILITIES, with_system_svm},
};

/// The other marks are those of values that the user chose, and of what follows from them.
bool marks_guess(std::string_view mark) {
  return !mark.empty() && !persona::is_hand_edit(mark) && !mark.starts_with("follows ");
}

/// The mark of a fact that this section lacks. An author who leaves one out means its default.
std::string_view mark_of_missing(const Device& device, const persona::Facts& section) {
  const bool is_imported = marks_guess(device.profile.info.others.inferred);
  const bool was_not_probed =
      section.entries.empty() &&
      device.platform.machine.profile.origin.kind != persona::OriginKind::authored;
  return is_imported || was_not_probed ? "from the device's answers" : "";
}

/// The narrowest fact of conduct with this name that fits the current call. Null if none does.
const auto* deciding_fact(const Device& device, std::string_view name, persona::Details details) {
  return persona::narrowest_fact(device.profile.conduct, name, Call::situation(details));
}

}  // namespace

Guesses guess_of(const Device& device, std::string_view fact, std::string_view mark,
                 std::string_view setting) {
  if (!marks_guess(mark)) return {};
  const Machine& machine = device.platform.machine;
  const std::string prefix =
      machine.device(1) != nullptr ? format("{}:", machine.number_of(device)) : "";
  return {{std::string(fact), std::string(mark), prefix + std::string(setting)}};
}

Guesses answer_guess(const Device& device, cl_uint query, std::string_view change) {
  // The device's version and extensions decide that it lacks what any other query is about.
  const auto answer = device.profile.info.listed.find(query);
  if (answer == device.profile.info.listed.end() ||
      persona::find_query(persona::Scope::device, query)->since > device.api_version)
    return {};
  const std::string name = persona::query_name(persona::Scope::device, query);
  return guess_of(device, name, answer->second.inferred, name + std::string(change));
}

Guesses limit_guesses(const Device& device, std::initializer_list<NeededLimit> needed) {
  Guesses all;
  for (const auto& [query, value, index] : needed) {
    const std::vector<std::uint64_t> limits = device.profile.info.numbers(
        query, persona::query_type(persona::Scope::device, query).width);
    if (index >= limits.size() || value > max_plausible_limit) return {};
    if (value <= limits[index]) continue;
    std::vector<std::string> raised;
    raised.reserve(limits.size());
    for (const std::uint64_t limit : limits)
      raised.push_back(std::to_string(raised.size() == index ? value : limit));
    Guesses own = answer_guess(device, query, "=" + join(raised, ","));
    if (own.empty()) return {};
    all.push_back(std::move(own.front()));
  }
  return all;
}

Guesses allocation_guess(const Device& device, std::uint64_t size) {
  Guesses guesses = limit_guesses(
      device, {{CL_DEVICE_MAX_MEM_ALLOC_SIZE, size}, {CL_DEVICE_GLOBAL_MEM_SIZE, size}});
  if (guesses.size() > 1) guesses.pop_back();  // an edit of the first raises the second too
  return guesses;
}

Guesses alignment_guess(const Device& device, cl_uint query, std::uint64_t offset) {
  const std::uint64_t lowest_bit = offset & (~offset + 1);
  // No device aligns a buffer to less than its largest type, which is at least an int16.
  const std::uint64_t least = query == CL_DEVICE_MEM_BASE_ADDR_ALIGN ? 8 * sizeof(cl_int16) : 1;
  return lowest_bit >= least ? answer_guess(device, query, format("={}", lowest_bit)) : Guesses();
}

Guesses format_guess(const Device& device, const cl_image_format& image_format,
                     cl_mem_object_type type, cl_mem_flags access) {
  return guess_of(
      device, "image_formats", device.profile.image_formats.inferred,
      format("image_formats@{}@{}+={}",
             persona::symbol_name(persona::Symbols::mem_object_type, type),
             persona::symbol_name(persona::Symbols::mem_flags, static_cast<std::int64_t>(access)),
             persona::image_format_text(
                 {image_format.image_channel_order, image_format.image_channel_data_type})));
}

Guesses compiler_guess(const Device& device, persona::CompilerFact fact, std::string_view change) {
  const persona::Facts& facts = device.profile.compiler;
  const std::string_view name = persona::compiler_fact_name(fact);
  const auto own = facts.entries.find(name);
  return guess_of(device, name,
                  own != facts.entries.end() ? std::string_view(own->second.inferred)
                                             : mark_of_missing(device, facts),
                  format("{}{}", name, change));
}

Guesses rule_guesses(const Device& device, Rule rule, persona::Details details) {
  const persona::RuleInfo& info = persona::rule_info(rule);
  if (info.specified == CL_SUCCESS) {
    const auto* fact = deciding_fact(device, info.name, details);
    if (fact == nullptr) return {};
    return guess_of(device, fact->first, fact->second.inferred, fact->first + "=accepted");
  }
  const auto* row = std::ranges::find(lacking_answers, rule, &LackingAnswer::rule);
  return row != std::end(lacking_answers) ? answer_guess(device, row->query, row->change)
                                          : Guesses();
}

Guesses host_pointer_guess(const Device& device, persona::Details details) {
  if (device.strict) return {};
  constexpr std::string_view trait = "host_pointer_coherent";
  const auto* fact = deciding_fact(device, trait, details);
  const std::string_view name = fact != nullptr ? std::string_view(fact->first) : trait;
  return guess_of(device, name,
                  fact != nullptr ? std::string_view(fact->second.inferred)
                                  : mark_of_missing(device, device.profile.conduct),
                  format("{}=true", name));
}

void suspect_unanswered_query(const Device& device, cl_uint id) {
  using persona::Form;
  const persona::Answers& answers = device.profile.info;
  const persona::Query* query = persona::find_query(persona::Scope::device, id);
  if (query == nullptr || query->since == 0 || answers.listed.contains(id) ||
      query->since > persona::opencl_version(device.platform.profile)) {
    return;
  }
  const Form form = query->type.form;
  if (form != Form::number && form != Form::boolean && form != Form::flags) return;
  const std::string name(query->name);
  for (const Guess& guess : guess_of(device, name, answers.others.inferred, name + "=0")) {
    suspect_last_query(guess_finding({.code = answers.others.error, .subject = name}, guess));
  }
}

Rejection guess_finding(const Rejection& refusal, const Guess& guess) {
  return {.cause = guess.fact,
          .code = refusal.code,
          .message = "the refusal rests on a guess: " +
                     guess_advice(guess, "the real device accepts this"),
          .kind = FindingKind::inferred,
          .subject = refusal.subject,
          .setting = guess.setting};
}

std::string guess_advice(const Guess& guess, std::string_view condition) {
  const bool needs_quotes = guess.setting.find_first_of(" |;\"()") != std::string::npos;
  return format("{0} was not observed ({1}); if {2}, use --set {3}{4}{3}", guess.fact, guess.origin,
                condition, needs_quotes ? "'" : "", guess.setting);
}

}  // namespace clpersona::mockicd
