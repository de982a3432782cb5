#include "mockicd/program/range_checks.hpp"

#include <algorithm>

#include "mockicd/program/kernel_limits.hpp"

namespace clpersona::mockicd {
namespace {

class RangeCheck {
 public:
  RangeCheck(RuleContext rules, const KernelOnDevice& kernel)
      : rules_(rules), kernel_(kernel), device_(kernel.device) {}

  std::optional<NDRange> run(const RangeArguments& given) {
    if (!take(given) || !check_work()) return std::nullopt;
    if (std::ranges::count(range_.local, 0) != 0) {
      apply_rule_here(Rule::launch_zero_group, "a size of the group {} is 0", shown(range_.local));
      range_.has_local_size = false;
    }
    if (!range_.has_local_size) {
      if (required()[0] != 0) {
        apply_rule_here(Rule::launch_required_group_omitted,
                        "no group size is given, and {} is required", shown(required()));
      }
      return range_;
    }
    // A required group over the device's limit has had its own rule.
    if (required()[0] == 0 || range_.local != required() || kernel_.built.limit_violations.empty())
      check_group_limits();
    if (required()[0] != 0 && range_.local != required()) {
      apply_rule_here(Rule::launch_required_group_mismatch, "the group is {}, and {} is required",
                      shown(range_.local), shown(required()));
    }
    check_evenness();
    return range_;
  }

 private:
  const Sizes& required() const { return kernel_.built.code.signature.required_group; }

  static std::string shown(const Sizes& sizes) {
    return format("{}x{}x{}", sizes[0], sizes[1], sizes[2]);
  }

  template <class... Arguments>
  void apply_rule_here(Rule rule, fmt::format_string<const Arguments&...> pattern,
                       const Arguments&... arguments) const {
    apply_kernel_rule(rule, rules_, kernel_.built.name(), "kernel {}: {}", kernel_.built.name(),
                      format_arguments(pattern, fmt::make_format_args(arguments...)));
  }

  bool take(const RangeArguments& given) {
    if (given.dimensions == 0) {
      apply_rule_here(Rule::launch_zero_dimensions, "the launch has 0 dimensions");
      return false;
    }
    if (given.dimensions > device_.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)) {
      apply_rule_here(Rule::launch_over_dimensions,
                      "{} dimensions are over CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS ({})",
                      given.dimensions, device_.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
      return false;
    }
    if (given.dimensions > range_.global.size())
      cannot_model(CL_INVALID_WORK_DIMENSION, "a launch in over 3 dimensions");
    if (given.global == nullptr) {
      apply_rule_here(
          device_.api_version >= 210 ? Rule::launch_null_size : Rule::launch_no_work_unsupported,
          "the global size is NULL");
      return false;
    }
    range_.dimensions = given.dimensions;
    range_.has_local_size = given.local != nullptr;
    std::copy_n(given.global, given.dimensions, range_.global.begin());
    if (given.offset != nullptr) std::copy_n(given.offset, given.dimensions, range_.offset.begin());
    if (given.local != nullptr) std::copy_n(given.local, given.dimensions, range_.local.begin());
    return true;
  }

  bool check_work() const {
    if (std::ranges::count(range_.global, 0) != 0) {
      apply_rule_here(
          device_.api_version >= 210 ? Rule::launch_zero_size : Rule::launch_no_work_unsupported,
          "the global size is {}", shown(range_.global));
      return false;
    }
    const std::size_t highest =
        device_.number(CL_DEVICE_ADDRESS_BITS) == 32 ? UINT32_MAX : SIZE_MAX;
    for (std::size_t axis = 0; axis < range_.dimensions; ++axis) {
      if (range_.global[axis] > highest) {
        apply_rule_here(Rule::launch_size_over_address_bits,
                        "the global size {} is over the device's size_t", range_.global[axis]);
        return false;
      }
      if (range_.offset[axis] > highest - range_.global[axis]) {
        apply_rule_here(Rule::launch_offset_overflow,
                        "the offset {} and the size {} are over the device's size_t",
                        range_.offset[axis], range_.global[axis]);
        return false;
      }
    }
    return true;
  }

  /// Only the first limit that it is over counts: the probes meet them in the same combinations.
  void check_group_limits() const {
    const std::string_view limits = device_.answers[CL_DEVICE_MAX_WORK_ITEM_SIZES].bytes;
    constexpr std::size_t width = sizeof(std::size_t);
    for (std::size_t axis = 0;
         axis < std::min<std::size_t>(range_.dimensions, limits.size() / width); ++axis) {
      const std::size_t limit = persona::bytes_number(limits.substr(axis * width, width));
      if (range_.local[axis] <= limit) continue;
      return apply_rule_here(axis == 2 ? Rule::launch_group_over_third_dimension
                                       : Rule::launch_group_over_first_dimension,
                             "a group size of {} is over CL_DEVICE_MAX_WORK_ITEM_SIZES[{}] ({})",
                             range_.local[axis], axis, limit);
    }
    const std::size_t items = item_count(range_.local);
    if (items > device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)) {
      apply_rule_here(Rule::launch_group_over_device,
                      "a group of {} is over CL_DEVICE_MAX_WORK_GROUP_SIZE ({})", items,
                      device_.number(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    } else if (items > kernel_.max_work_group_size && range_.local != required()) {
      apply_rule_here(Rule::launch_group_over_kernel,
                      "a group of {} is over CL_KERNEL_WORK_GROUP_SIZE ({})", items,
                      kernel_.max_work_group_size);
    }
  }

  void check_evenness() const {
    const auto divides = [](std::size_t global, std::size_t group) { return global % group == 0; };
    if (std::ranges::equal(range_.global, range_.local, divides)) return;
    const compiler::Unit* unit = kernel_.built.code.unit.get();
    Rule rule = Rule::launch_uneven_group;
    if (unit != nullptr && !unit->forces_uniform_groups) {
      if (!unit->names_language && !unit->input.is_spirv) {
        rule = Rule::launch_uneven_group_by_default;
      } else if (unit->language_version >= 200 || unit->input.is_spirv) {
        if (persona::has_non_uniform_groups(device_.profile)) return;
        rule = Rule::launch_uneven_group_unsupported;
      }
    }
    apply_rule_here(rule, "the group {} does not divide the global size {}", shown(range_.local),
                    shown(range_.global));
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
