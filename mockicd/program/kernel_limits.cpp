#include "mockicd/program/kernel_limits.hpp"

#include <algorithm>

#include "mockicd/compiler/target.hpp"
#include "mockicd/core/memory/region.hpp"
#include "mockicd/program/range.hpp"
#include "persona/conduct/kernel_overrides.hpp"

namespace clpersona::mockicd {
namespace {

using persona::CompilerFact;
using persona::Parameter;

struct ArgumentLimit {
  Rule rule;
  cl_device_info query;
  bool (*counts)(const Parameter&);
};

constexpr ArgumentLimit argument_limits[] = {
    {Rule::constant_arguments_over_count, CL_DEVICE_MAX_CONSTANT_ARGS,
     [](const Parameter& it) { return it.address == CL_KERNEL_ARG_ADDRESS_CONSTANT; }},
    {Rule::read_images_over_count, CL_DEVICE_MAX_READ_IMAGE_ARGS,
     [](const Parameter& it) {
       return it.kind == Parameter::Kind::image && it.access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
     }},
    {Rule::write_images_over_count, CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
     [](const Parameter& it) {
       return it.kind == Parameter::Kind::image && it.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
     }},
    {Rule::samplers_over_count, CL_DEVICE_MAX_SAMPLERS,
     [](const Parameter& it) { return it.kind == Parameter::Kind::sampler; }},
};

class LimitChecker {
 public:
  LimitChecker(const BuiltKernel& kernel, const Device& device)
      : code_(kernel.code),
        device_(device),
        is_undefined_unreached_(kernel.is_undefined_unreached) {}

  void check_code(bool is_linked) {
    for (const std::string& function : code_.undefined) {
      add(is_linked ? Rule::link_undefined_function : Rule::build_undefined_function,
          format("it calls {}, which is not defined", function), Outcome::Stage::build);
      found.back().log_line = device_.target().log_line(
          CompilerFact::log_undefined_function, "error: undefined reference to '{}'", function);
      found.back().subject = function;
      if (is_undefined_unreached_) {
        found.back().guesses =
            compiler_guess(device_, CompilerFact::refuses_unreached_undefined_calls,
                           format("-={}", device_.target().effective_language(nullptr).name));
      }
    }
    if (code_.is_recursive) {
      add(Rule::build_recursion, "it calls a recursive function", Outcome::Stage::build);
    }
  }

  void check_memory() {
    if (check_bytes(Rule::local_array_over_limit, "__local arrays", code_.local_bytes,
                    CL_DEVICE_LOCAL_MEM_SIZE)) {
      found.back().log_line = device_.target().log_line(
          CompilerFact::log_local_over_limit, "error: kernel '{}' uses too much local memory",
          code_.signature.name);
      const std::uint64_t accepted_bytes =
          device_.target().facts.number(CompilerFact::local_array_limit);
      if (code_.local_bytes <= accepted_bytes && !device_.strict) found.back().outcome = {};
    }
    check_bytes(Rule::constant_array_over_limit, "__constant arrays", code_.constant_bytes,
                CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  }

  void check_parameters() {
    const std::vector<Parameter>& parameters = code_.signature.parameters;
    bool has_too_many = false;
    for (const ArgumentLimit& limit : argument_limits) {
      const auto count =
          static_cast<std::uint64_t>(std::ranges::count_if(parameters, limit.counts));
      if (count <= device_.number(limit.query)) continue;
      has_too_many = true;
      add(limit.rule, format("its number of such arguments ({}) exceeds {} ({})", count,
                             name_of(limit.query), device_.number(limit.query)));
      found.back().guesses = limit_guesses(device_, {{limit.query, count}});
    }
    std::uint64_t bytes = 0;
    for (const Parameter& parameter : parameters) bytes += parameter.size;
    // The probe for a count may have exceeded this limit too, and its outcome then covers both.
    if (has_too_many) return;
    check_bytes(Rule::parameters_over_limit, "arguments", bytes, CL_DEVICE_MAX_PARAMETER_SIZE);
  }

  void check_required_group() {
    const std::size_t items = item_count(code_.signature.required_work_group_size);
    if (items <= device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)) return;
    add(Rule::required_group_over_limit,
        format(
            "its reqd_work_group_size ({} work-items) exceeds CL_DEVICE_MAX_WORK_GROUP_SIZE ({})",
            items, device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)));
    found.back().guesses = limit_guesses(device_, {{CL_DEVICE_MAX_WORK_GROUP_SIZE, items}});
    const std::uint64_t accepted =
        device_.target().facts.number(CompilerFact::required_group_limit);
    if (items <= accepted && !device_.strict) found.back().outcome = {};
  }

  std::vector<LimitViolation> found;

 private:
  static std::string name_of(cl_device_info query) {
    return persona::query_name(persona::Scope::device, query);
  }

  bool check_bytes(Rule rule, const char* what, std::uint64_t bytes, cl_device_info query) {
    if (bytes <= device_.number(query)) return false;
    add(rule, exceeds_limit(format("the size of its {}", what), bytes, name_of(query),
                            device_.number(query)));
    found.back().guesses = limit_guesses(device_, {{query, bytes}});
    return true;
  }

  void add(Rule rule, const std::string& cause, Outcome::Stage usual = Outcome::Stage::enqueue) {
    using Stage = Outcome::Stage;
    Outcome outcome = outcome_for_kernel(rule, device_, code_.signature.name);
    Stage due = outcome.stage == Stage::call ? usual : outcome.stage;
    if (due == Stage::completion) {
      due = Stage::enqueue;
    } else {
      outcome.stage = Stage::call;
    }
    const std::string message = format("kernel {}: {}", code_.signature.name, cause);
    found.push_back(
        {rule, outcome, due, message, format("error: {}\n", message), code_.signature.name});
  }

  const compiler::LinkedKernel& code_;
  const Device& device_;
  const bool is_undefined_unreached_;
};

}  // namespace

Outcome outcome_for_kernel(Rule rule, const Device& device, std::string_view kernel,
                           Details details) {
  const Outcome of_device = outcome_of(rule, device, details);
  if (device.strict || device.profile.kernels.empty()) return of_device;
  return persona::kernel_outcome(device.profile, kernel, rule).value_or(of_device);
}

std::vector<LimitViolation> find_limit_violations(const BuiltKernel& kernel, const Device& device,
                                                  bool is_linked) {
  LimitChecker search(kernel, device);
  search.check_code(is_linked);
  search.check_memory();
  search.check_parameters();
  search.check_required_group();
  return std::move(search.found);
}

void apply_limit_rule(const LimitViolation& violation, RuleContext rules, bool is_in_link) {
  Outcome outcome = violation.outcome;
  if (is_in_link && outcome.code == CL_BUILD_PROGRAM_FAILURE &&
      violation.rule != Rule::link_undefined_function) {
    outcome.code = CL_LINK_PROGRAM_FAILURE;
  }
  apply_outcome(outcome, violation.rule,
                rules.about(violation.subject).resting_on(violation.guesses), "{}",
                fmt::make_format_args(violation.message));
}

}  // namespace clpersona::mockicd
