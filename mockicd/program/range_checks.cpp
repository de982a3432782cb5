#include "mockicd/program/range_checks.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"
#include "mockicd/program/build_defects.hpp"
#include "mockicd/program/kernel_answers.hpp"
#include "mockicd/program/kernel_limits.hpp"
#include "persona/conduct/defects.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

class RangeCheck {
 public:
  RangeCheck(RuleContext rules, const KernelOnDevice& kernel)
      : rules_(rules), kernel_(kernel), device_(kernel.device) {}

  std::optional<NDRange> run(const RangeArguments& given) {
    if (!read_arguments(given)) return std::nullopt;
    const bool has_work = check_work(given);
    // Only the order of its checks tells whether a driver goes on after a range with no work.
    if (has_work || knows_check_order()) check_local_size(has_work, given.global != nullptr);
    return has_work ? std::optional(range_) : std::nullopt;
  }

 private:
  bool knows_check_order() const {
    return !device_.strict &&
           device_.conduct().check_order(Call::situation({}).function) != nullptr;
  }

  void check_local_size(bool has_work, bool has_global_size) {
    if (std::ranges::count(range_.local, 0) != 0) {
      apply_kernel_rule(Rule::launch_zero_group,
                        rules_.with(details_if(range_.local[0] != 0, Detail::second)),
                        kernel_.built.name(), "kernel {}: local_work_size ({}) contains 0",
                        kernel_.built.name(), sizes_text(range_.local));
      range_.has_local_size = false;
    }
    if (!range_.has_local_size) {
      if (required()[0] != 0) {
        apply_rule_here(Rule::launch_required_group_omitted,
                        "local_work_size is NULL, but reqd_work_group_size is {}",
                        sizes_text(required()));
      }
      return;
    }
    // A reqd_work_group_size that exceeds the device's limit has a rule of its own.
    if (required()[0] == 0 || range_.local != required() || kernel_.built.limit_violations.empty())
      check_group_limits(has_work);
    if (required()[0] != 0 && range_.local != required()) {
      apply_rule_here(Rule::launch_required_group_mismatch,
                      "local_work_size ({}) differs from reqd_work_group_size ({})",
                      sizes_text(range_.local), sizes_text(required()));
    }
    if (has_global_size) check_uniform_work_groups();
  }

  /// By the specification the device's version counts, but a driver may go by its platform's.
  bool allows_no_work() const {
    const bool goes_by_device =
        device_.strict || device_.known_outcome(Rule::launch_no_work_unsupported) != nullptr;
    return (goes_by_device ? persona::opencl_version(device_.profile) : device_.api_version) >= 210;
  }

  const Sizes& required() const { return kernel_.built.code.signature.required_work_group_size; }

  static std::string sizes_text(const Sizes& sizes) {
    return format("{}x{}x{}", sizes[0], sizes[1], sizes[2]);
  }

  template <class... Arguments>
  void apply_rule_here(Rule rule, fmt::format_string<const Arguments&...> pattern,
                       const Arguments&... arguments) const {
    apply_kernel_rule(rule, rules_, kernel_.built.name(), "kernel {}: {}", kernel_.built.name(),
                      format_arguments(pattern, fmt::make_format_args(arguments...)));
  }

  void apply_group_rule(Rule rule, const Guesses& guesses, const std::string& message) const {
    apply_kernel_rule(rule, rules_.resting_on(guesses), kernel_.built.name(), "kernel {}: {}",
                      kernel_.built.name(), message);
  }

  bool read_arguments(const RangeArguments& given) {
    if (given.dimensions == 0) {
      apply_rule_here(Rule::launch_zero_dimensions, "work_dim is 0");
      return false;
    }
    if (given.dimensions > device_.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)) {
      apply_rule_here(Rule::launch_over_dimensions,
                      "work_dim ({}) exceeds CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS ({})",
                      given.dimensions, device_.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
      return false;
    }
    if (given.dimensions > range_.global.size())
      cannot_model("over-three-dimensions", CL_INVALID_WORK_DIMENSION,
                   "clpersona has no model of a work_dim greater than 3");
    range_.dimensions = given.dimensions;
    range_.has_local_size = given.local != nullptr;
    if (given.global != nullptr) std::copy_n(given.global, given.dimensions, range_.global.begin());
    if (given.offset != nullptr) std::copy_n(given.offset, given.dimensions, range_.offset.begin());
    if (given.local != nullptr) std::copy_n(given.local, given.dimensions, range_.local.begin());
    return true;
  }

  bool check_work(const RangeArguments& given) const {
    if (given.global == nullptr) {
      apply_rule_here(allows_no_work() ? Rule::launch_null_size : Rule::launch_no_work_unsupported,
                      "global_work_size is NULL");
      return false;
    }
    if (std::ranges::count(range_.global, 0) != 0) {
      apply_rule_here(allows_no_work() ? Rule::launch_zero_size : Rule::launch_no_work_unsupported,
                      "global_work_size ({}) contains 0", sizes_text(range_.global));
      return false;
    }
    const std::size_t highest =
        device_.number(CL_DEVICE_ADDRESS_BITS) == 32 ? UINT32_MAX : SIZE_MAX;
    for (std::size_t axis = 0; axis < range_.dimensions; ++axis) {
      if (range_.global[axis] > highest) {
        apply_rule_here(Rule::launch_size_over_address_bits,
                        "global_work_size[{}] ({}) exceeds the range of the device's size_t", axis,
                        range_.global[axis]);
        return false;
      }
      if (range_.global[axis] > UINT32_MAX) {
        apply_rule_here(Rule::launch_size_over_32_bits,
                        "global_work_size[{}] ({}) does not fit in 32 bits", axis,
                        range_.global[axis]);
      }
      if (range_.offset[axis] > highest - range_.global[axis]) {
        apply_rule_here(Rule::launch_offset_overflow,
                        "global_work_offset[{0}] ({1}) + global_work_size[{0}] ({2}) exceeds the "
                        "range of the device's size_t",
                        axis, range_.offset[axis], range_.global[axis]);
        return false;
      }
    }
    return true;
  }

  /// Only the first exceeded limit counts, because the probes exceed them in the same combinations.
  void check_group_limits(bool has_work) const {
    const std::string_view limits = device_.answers[CL_DEVICE_MAX_WORK_ITEM_SIZES].bytes;
    constexpr std::size_t width = sizeof(std::size_t);
    for (std::size_t axis = 0;
         axis < std::min<std::size_t>(range_.dimensions, limits.size() / width); ++axis) {
      const std::size_t limit = persona::bytes_number(limits.substr(axis * width, width));
      if (range_.local[axis] <= limit) continue;
      return apply_group_rule(
          axis == 2 ? Rule::launch_group_over_third_dimension
                    : Rule::launch_group_over_first_dimension,
          limit_guesses(device_, {{CL_DEVICE_MAX_WORK_ITEM_SIZES, range_.local[axis], axis},
                                  {CL_DEVICE_MAX_WORK_GROUP_SIZE, item_count(range_.local)}}),
          format("local_work_size[{0}] ({1}) exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES[{0}] ({2})",
                 axis, range_.local[axis], limit));
    }
    const std::size_t items = item_count(range_.local);
    if (items >
        (has_work ? kernel_.sure_group_size : device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)))
      check_group_size(items);
  }

  void check_group_size(std::size_t items) const {
    const std::size_t of_kernel = declared_group_size(kernel_);
    const bool is_planned = kernel_.may_plan_group_size && items <= of_kernel;
    if (items > device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE) && !is_planned) {
      return apply_group_rule(
          Rule::launch_group_over_device,
          limit_guesses(device_, {{CL_DEVICE_MAX_WORK_GROUP_SIZE, items}}),
          format("local_work_size ({} work-items) exceeds CL_DEVICE_MAX_WORK_GROUP_SIZE ({})",
                 items, device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)));
    }
    if (range_.local == required()) return;
    const bool is_tolerated = outcome_here(Rule::launch_group_over_kernel) == Outcome{};
    if ((items <= of_kernel || is_tolerated) && refuses_for_registers(items)) return;
    if (items <= of_kernel) return;
    const NamedDefect* defect = group_size_defect(kernel_.built, device_);
    std::string excess = format(
        "local_work_size ({} work-items) exceeds CL_KERNEL_WORK_GROUP_SIZE ({})", items, of_kernel);
    if (defect != nullptr && items > defect->second.work_group_size) {
      if (!defect->second.outcome.empty()) {
        return fail_by_defect(*defect, format("kernel {}: {}", kernel_.built.name(), excess),
                              CL_INVALID_WORK_GROUP_SIZE);
      }
      excess += persona::defect_notice(*defect);
    }
    if (!is_tolerated || launches_at_any_weight(items))
      return apply_group_rule(Rule::launch_group_over_kernel, kernel_size_guesses(items, defect),
                              excess);
    Call::current().add_finding(
        FindingKind::tolerated, persona::rule_info(Rule::launch_group_over_kernel).name,
        format("kernel {}: {}; {} tolerates this only if the kernel needs few enough "
               "registers, other drivers return CL_INVALID_WORK_GROUP_SIZE",
               kernel_.built.name(), excess, device_.persona_name()));
  }

  /// Why CL_KERNEL_WORK_GROUP_SIZE is less than `items`, unless the source or a recording says so.
  Guesses kernel_size_guesses(std::size_t items, const NamedDefect* defect) const {
    constexpr auto fact = persona::CompilerFact::kernel_work_group_size;
    if (known_kernel_answer(kernel_.built, device_, CL_KERNEL_WORK_GROUP_SIZE) != nullptr ||
        required()[0] != 0 || planned_group_size(kernel_) != 0)
      return {};
    Guesses guesses;
    if (const std::uint64_t usual = device_.target().facts.number(fact);
        usual != 0 && items > usual) {
      guesses = compiler_guess(device_, fact, format("={}", items));
      if (guesses.empty()) return {};
    }
    if (defect == nullptr || items <= defect->second.work_group_size) return guesses;
    Guesses of_defect = defect_guess(*defect);
    if (!of_defect.empty()) of_defect.insert(of_defect.end(), guesses.begin(), guesses.end());
    return of_defect;
  }

  Outcome outcome_here(Rule rule) const {
    return outcome_for_kernel(rule, device_, kernel_.built.name());
  }

  bool launches_at_any_weight(std::size_t items) const {
    constexpr auto fact = persona::CompilerFact::launch_size_by_weight;
    return device_.profile.compiler.entries.contains(persona::compiler_fact_name(fact)) &&
           lowest_by_weight(device_, fact, items) == items;
  }

  /// Throws, unless the driver returns the error later.
  bool refuses_for_registers(std::size_t items) const {
    const Outcome outcome = outcome_here(Rule::launch_group_over_registers);
    if (outcome == Outcome{}) return false;
    const std::optional<WeightLimit> limit = register_limit(kernel_, items);
    if (!limit) return false;
    Rejection rejection{
        std::string(persona::rule_info(Rule::launch_group_over_registers).name),
        outcome.kind == Outcome::Kind::rejected ? outcome.code : CL_OUT_OF_RESOURCES,
        format("kernel {0}: local_work_size ({1} work-items) needs too many registers: the kernel "
               "keeps an estimated {2} values of 32 bits alive, and {3} allows {4} work-items "
               "from {5} on{6}; if the real device runs it, use "
               "--set {0}:launch_group_over_registers=accepted",
               kernel_.built.name(), items, limit->weight, persona::compiler_fact_name(limit->fact),
               limit->step.value, limit->step.weight,
               citation(Rule::launch_group_over_registers, device_, {}, outcome)),
        FindingKind::inferred};
    rejection.setting = kernel_.built.name() + ":launch_group_over_registers=accepted";
    if (outcome.stage == Outcome::Stage::call || rules_.deferred == nullptr)
      throw Rejection(std::move(rejection));
    defer_error(rules_.deferred, {std::move(rejection), outcome.stage});
    return true;
  }

  void check_uniform_work_groups() const {
    const auto divides = [](std::size_t global, std::size_t group) { return global % group == 0; };
    if (std::ranges::equal(range_.global, range_.local, divides)) return;
    const compiler::Unit* unit = kernel_.built.code.unit.get();
    Rule rule = Rule::launch_uneven_group;
    if (unit != nullptr && !unit->requires_uniform_work_groups) {
      if (!unit->has_cl_std_option && !unit->input.is_spirv) {
        rule = Rule::launch_uneven_group_by_default;
      } else if (unit->language_version >= 200 || unit->input.is_spirv) {
        if (persona::has_non_uniform_work_groups(device_.profile)) return;
        rule = Rule::launch_uneven_group_unsupported;
      }
    }
    apply_rule_here(rule, "local_work_size ({}) does not divide global_work_size ({})",
                    sizes_text(range_.local), sizes_text(range_.global));
  }

  const RuleContext rules_;
  const KernelOnDevice& kernel_;
  const Device& device_;
  NDRange range_;
};

}  // namespace

std::optional<NDRange> checked_range(RuleContext rules, const RangeArguments& given,
                                     const KernelOnDevice& kernel) {
  return RangeCheck(rules, kernel).run(given);
}

}  // namespace clpersona::mockicd
