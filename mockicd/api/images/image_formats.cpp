#include "mockicd/api/images/image_formats.hpp"

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/memory_flags.hpp"
#include "mockicd/core/memory/pixels.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

using persona::FormatList;

const FormatList* recorded_formats(const Device& device, cl_mem_object_type type,
                                   cl_mem_flags flags) {
  const cl_mem_flags access = (flags & CL_MEM_KERNEL_READ_AND_WRITE) != 0
                                  ? CL_MEM_KERNEL_READ_AND_WRITE
                                  : flags & access_flags;
  return persona::find_format_list(device.profile.image_formats, {type, access});
}

/// The first device's list in its recorded order, followed by what the other devices add.
FormatList formats_of_context(const Context& context, cl_mem_object_type type, cl_mem_flags flags) {
  std::optional<FormatList> all;
  for (const Ref<Device>& device : context.devices) {
    const FormatList* own = recorded_formats(*device, type, flags);
    if (own == nullptr) continue;
    if (!all || all->error != CL_SUCCESS) {
      all = *own;
      continue;
    }
    for (const persona::ImageFormat& each : own->formats) {
      if (std::ranges::count(all->formats, each) == 0) all->formats.push_back(each);
    }
  }
  return all.value_or(FormatList());
}

}  // namespace

cl_image_format check_image_format(RuleContext rules, const Context& context,
                                   const cl_image_format* image_format, cl_mem_object_type type,
                                   cl_mem_flags flags) {
  constexpr cl_image_format fallback_format{CL_RGBA, CL_UNORM_INT8};
  if (image_format == nullptr) {
    apply_rule(Rule::image_null_format, rules, "image_format is NULL");
    return fallback_format;
  }
  const persona::ImageFormat wanted{image_format->image_channel_order,
                                    image_format->image_channel_data_type};
  const std::string name = persona::image_format_text(wanted);
  // No access flag means CL_MEM_READ_WRITE, but some drivers list no formats for it.
  const cl_mem_flags access =
      (flags & access_flags) != 0 ? flags & access_flags : CL_MEM_READ_WRITE;
  const bool is_listed =
      std::ranges::count(formats_of_context(context, type, access).formats, wanted) != 0;
  // cl_intel_planar_yuv requires this of every device that has it.
  if (is_planar_format(*image_format) && type == CL_MEM_OBJECT_IMAGE2D &&
      (flags & CL_MEM_NO_ACCESS_INTEL) != 0 && rules.device.has_extension("cl_intel_planar_yuv")) {
    return *image_format;
  }
  if (element_size(*image_format) == 0 || (is_planar_format(*image_format) && !is_listed)) {
    if (is_listed)
      cannot_model("image-format-layout", CL_IMAGE_FORMAT_NOT_SUPPORTED,
                   "clpersona does not know how {} is stored", name);
    const bool knows_order = element_size({wanted.order, CL_UNORM_INT8}) != 0;
    apply_rule(Rule::image_unknown_format,
               rules.with(details_if(knows_order, Detail::channel_type)),
               "image_format ({}) is not a valid format", name);
    return fallback_format;
  }
  if (is_listed) return *image_format;
  if (is_legal_format(*image_format)) {
    const bool is_packed = wanted.type >= CL_UNORM_SHORT_565 && wanted.type <= CL_UNORM_INT_101010;
    apply_rule(Rule::image_unlisted_format,
               rules.with(details_if(is_packed, Detail::packed))
                   .resting_on(format_guess(rules.device, *image_format, type, access)),
               "the device does not support image_format ({}) for a {} {}", name,
               mem_flags_text(access),
               persona::symbol_name(persona::Symbols::mem_object_type, type));
  } else {
    apply_rule(Rule::image_illegal_format, rules,
               "the channel order and data type of image_format ({}) are not a valid combination",
               name);
  }
  return *image_format;
}

CL_ENTRY cl_int CL_API_CALL clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                                       cl_mem_object_type image_type,
                                                       cl_uint num_entries,
                                                       cl_image_format* image_formats,
                                                       cl_uint* num_image_formats) {
  return CL_CALL(context, flags, image_type, num_entries, image_formats, num_image_formats)([&] {
    const auto& asked = from_handle<Context>(context);
    const Device& device = asked.device();
    begin_checks();
    if (image_type < CL_MEM_OBJECT_IMAGE2D || image_type > CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      apply_rule(Rule::image_formats_unknown_type, device,
                 "image_type ({:#x}) is not a valid image type", image_type);
    }
    if (image_formats != nullptr && num_entries == 0) {
      apply_rule(Rule::image_formats_zero_entries, device,
                 "image_formats is not NULL, but num_entries is 0");
    }
    check_memory_flags(device, Place::image_flag, flags & ~CL_MEM_KERNEL_READ_AND_WRITE);
    if ((flags & host_pointer_flags) != 0) {
      apply_rule(Rule::image_formats_host_ptr_flag, device, "flags contains {}",
                 mem_flags_text(flags & host_pointer_flags));
    }
    end_checks(device);
    const FormatList list = formats_of_context(asked, image_type, flags);
    if (list.driver_failure != persona::DriverFailure::none)
      report_driver_failure(list.driver_failure, "these image formats");
    if (list.error != CL_SUCCESS) return list.error;
    const std::size_t count = std::min<std::size_t>(num_entries, list.formats.size());
    for (std::size_t at = 0; image_formats != nullptr && at < count; ++at) {
      image_formats[at] = {list.formats[at].order, list.formats[at].type};
    }
    if (num_image_formats != nullptr)
      *num_image_formats = static_cast<cl_uint>(list.formats.size());
    return CL_SUCCESS;
  });
}

}  // namespace clpersona::mockicd
