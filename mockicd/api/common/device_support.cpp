#include "mockicd/api/common/device_support.hpp"

#include "mockicd/api/common/image_types.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

/// The driver's outcome was seen at creation, where the stage and the code may be others.
void apply_at_enqueue(Rule rule, RuleContext rules, const std::string& message) {
  const Outcome known = outcome_of(rule, rules.device, rules.details);
  apply_outcome(known == Outcome() ? known : Outcome::of(persona::rule_info(rule).specified), rule,
                rules, "{}", fmt::make_format_args(message));
}

bool lists_format(const Device& device, const Memory& image) {
  const persona::ImageFormat wanted{image.image->format.image_channel_order,
                                    image.image->format.image_channel_data_type};
  return std::ranges::any_of(device.profile.image_formats.lists, [&](const auto& entry) {
    return entry.first.type == image.type && std::ranges::count(entry.second.formats, wanted) != 0;
  });
}

void check_image_support(RuleContext rules, Memory& image) {
  const Device& device = rules.device;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [query, rule] = find_image_type(image.type)->limits.at(axis);
    const std::size_t length = image.image->size.at(axis);
    if (query == 0 || length <= device.number(query) ||
        length > image.context->greatest_answer(query))
      continue;
    apply_at_enqueue(
        rule, rules.resting_on(limit_guesses(device, {{query, length}})),
        format("a dimension of {} ({}) exceeds {} of the queue's device ({})", argument_name(image),
               length, persona::query_name(persona::Scope::device, query), device.number(query)));
  }
  const auto is_listed_by = [&](const Ref<Device>& other) { return lists_format(*other, image); };
  if (!lists_format(device, image) && std::ranges::any_of(image.context->devices, is_listed_by)) {
    apply_at_enqueue(
        Rule::image_unlisted_format,
        rules.resting_on(format_guess(device, image.image->format, image.type)),
        format("the queue's device does not support the format of {}", argument_name(image)));
  }
}

}  // namespace

void check_device_support(RuleContext rules, Memory& memory) {
  if (memory.image) {
    if (rules.device.number(CL_DEVICE_IMAGE_SUPPORT) != 0) check_image_support(rules, memory);
    return;
  }
  const std::uint64_t alignment = rules.device.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  if (alignment == 0 || memory.origin % alignment == 0) return;
  apply_at_enqueue(
      Rule::sub_buffer_misaligned,
      rules.resting_on(
          alignment_guess(rules.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8 * memory.origin)),
      format("the origin of {} ({}) is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN of "
             "the queue's device ({} bytes)",
             argument_name(memory), memory.origin, alignment));
}

}  // namespace clpersona::mockicd
