#include "mockicd/compiler/frontend/sub_group_attributes.hpp"

#include <algorithm>

#include "mockicd/compiler/failure.hpp"
#include "persona/model/capabilities.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::compiler {
namespace {

constexpr cl_uint sub_group_sizes_intel = 0x4108;
constexpr std::string_view intel_extension = "cl_intel_required_subgroup_size";

/// The size that Qualcomm calls "full", or 0 if the device does not have that attribute.
std::uint64_t full_wave_size(const Target& target) {
  if (!persona::has_extension(target.device, "cl_qcom_reqd_sub_group_size")) return 0;
  return std::max<std::uint64_t>(
      target.facts.number(persona::CompilerFact::kernel_work_group_multiple), 2);
}

/// An expression for whether the macro's parameter `size` is this string.
std::string is_size_named(std::string_view word) {
  std::string test = format("sizeof(size) == {}", word.size() + 1);
  for (std::size_t at = 0; at < word.size(); ++at)
    test += format(" && size[{}] == '{}'", at, word[at]);
  return test;
}

}  // namespace

std::string sub_group_attribute_macros(const Target& target) {
  const std::uint64_t full = full_wave_size(target);
  if (full == 0) return "";
  // Only below __builtin_constant_p are a string's characters constants. clang refuses the size 0.
  return format(
      "#define qcom_reqd_sub_group_size(size) intel_reqd_sub_group_size("
      "__builtin_constant_p(0) ? ({} ? {} : {} ? {} : 0) : 0)\n",
      is_size_named("full"), full, is_size_named("half"), full / 2);
}

std::string sub_group_attribute_rules(const Target& target) {
  return format("{} {} {}", full_wave_size(target),
                persona::has_extension(target.device, intel_extension),
                target.device.info[sub_group_sizes_intel].bytes);
}

void apply_sub_group_attribute(const Target& target, KernelSignature& kernel) {
  const std::size_t size = kernel.required_sub_group_size;
  if (size == 0) return;
  const std::uint64_t full = full_wave_size(target);
  if (size == full || size == full / 2) {
    kernel.attributes.resize(kernel.attributes.rfind("intel_reqd_sub_group_size"));
    kernel.attributes += format("qcom_reqd_sub_group_size(\"{}\")", size == full ? "full" : "half");
  } else if (!persona::has_extension(target.device, intel_extension)) {
    kernel.required_sub_group_size = 0;
  } else if (const auto sizes = target.device.info.numbers(sub_group_sizes_intel);
             !sizes.empty() && std::ranges::count(sizes, size) == 0) {
    throw Failure{Failure::Cause::source,
                  format("error: kernel '{}' requires sub-groups of {}, which "
                         "CL_DEVICE_SUB_GROUP_SIZES_INTEL does not list\n",
                         kernel.name, size)};
  }
}

}  // namespace clpersona::mockicd::compiler
