#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/image_types.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/api/common/memory_flags.hpp"
#include "mockicd/api/images/image_formats.hpp"
#include "mockicd/api/images/image_layout.hpp"
#include "mockicd/api/images/image_planes.hpp"
#include "mockicd/core/memory/pixels.hpp"

namespace clpersona::mockicd {
namespace {

constexpr cl_image_desc fallback_description{
    .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};

cl_image_desc check_description(RuleContext rules, const cl_image_desc* given, bool has_data) {
  const Device& device = rules.device;
  if (given == nullptr) {
    apply_rule(Rule::image_null_descriptor, rules, "image_desc is NULL");
    return fallback_description;
  }
  if (find_image_type(given->image_type) == nullptr) {
    apply_rule(Rule::image_unknown_type, rules, "image_type ({:#x}) is not a valid image type",
               given->image_type);
    return fallback_description;
  }
  if (given->num_mip_levels > 1 && device.has_extension("cl_khr_mipmap_image")) {
    cannot_model("mip-levels", CL_INVALID_IMAGE_DESCRIPTOR, "images with mip levels");
  }
  if (given->num_mip_levels != 0 && !device.has_extension("cl_khr_mipmap_image")) {
    apply_rule(Rule::image_mip_levels, rules.with(details_if(has_data, Detail::copy_host_ptr)),
               "num_mip_levels is not 0, and the device lacks cl_khr_mipmap_image");
  }
  if (given->num_samples != 0) apply_rule(Rule::image_samples, rules, "num_samples is not 0");
  return *given;
}

std::array<std::size_t, 3> check_image_size(RuleContext rules, const Context& context,
                                            const ImageType& type,
                                            const cl_image_desc& description) {
  std::array size{description.image_width, description.image_height,
                  type.is_array() ? description.image_array_size : description.image_depth};
  const std::array names{"image_width", "image_height",
                         type.is_array() ? "image_array_size" : "image_depth"};
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const auto [query, rule] = type.limits.at(axis);
    std::size_t& length = size.at(axis);
    if (query == 0) {
      length = 1;
    } else if (length == 0) {
      const bool has_pitch = (axis == 0 && description.image_row_pitch != 0) ||
                             (axis < 2 && description.image_slice_pitch != 0);
      apply_rule(
          Rule::image_zero_size,
          rules.with(persona::dimension_detail(axis) | details_if(has_pitch, Detail::pitched)),
          "{} is 0", names.at(axis));
      if (rules.device.has_lax_trait(Trait::empty_dimension_made_one,
                                     rules.details | persona::dimension_detail(axis)))
        length = 1;
    } else if (const std::uint64_t limit = context.greatest_answer(query); length > limit) {
      apply_rule(rule, rules.resting_on(limit_guesses(rules.device, {{query, length}})),
                 "{} ({}) exceeds {} ({})", names.at(axis), length,
                 persona::query_name(persona::Scope::device, query), limit);
    } else if (length == limit && rule == Rule::image_2d_over_width) {
      apply_rule(Rule::image_at_max_width, rules,
                 "image_width ({}) equals CL_DEVICE_IMAGE2D_MAX_WIDTH", length);
    }
  }
  return size;
}

/// The layout of the host's data or of the buffer. Pitches too small for the image are ignored.
Layout check_pitches(RuleContext rules, const ImageType& type, const ImageShape& shape,
                     bool has_data) {
  const Extent extent = shape.extent();
  const std::size_t row_pitch = shape.description.image_row_pitch;
  const std::size_t slice_pitch = type.has_slices() ? shape.description.image_slice_pitch : 0;
  const Layout layout = Layout::of(extent, row_pitch, slice_pitch);
  const std::size_t rows_size = saturating_multiply(layout.row_pitch, extent.rows);
  const RuleContext slice_rules = rules.with(details_if(row_pitch != 0, Detail::with_row_pitch));
  if (!has_data && (row_pitch != 0 || slice_pitch != 0)) {
    apply_rule(Rule::image_pitch_without_host_ptr,
               rules.with(details_if(row_pitch == 0, Detail::slice_pitch)),
               "host_ptr is NULL, but image_row_pitch or image_slice_pitch is not 0");
  } else if (layout.row_pitch < extent.bytes) {
    apply_rule(Rule::image_short_row_pitch, rules,
               "image_row_pitch ({}) is less than the size of a row ({} bytes)", row_pitch,
               extent.bytes);
  } else if (layout.slice_pitch < rows_size) {
    apply_rule(Rule::image_short_slice_pitch, slice_rules,
               "image_slice_pitch ({}) is less than the size of a slice ({} bytes)", slice_pitch,
               rows_size);
  } else {
    if (row_pitch % shape.element_size != 0) {
      apply_rule(Rule::image_uneven_row_pitch, rules,
                 "image_row_pitch ({}) is not a multiple of the element size ({} bytes)", row_pitch,
                 shape.element_size);
    }
    if (layout.row_pitch != 0 && slice_pitch % layout.row_pitch != 0) {
      apply_rule(Rule::image_uneven_slice_pitch, slice_rules,
                 "image_slice_pitch ({}) is not a multiple of the row pitch ({})", slice_pitch,
                 layout.row_pitch);
    }
    return layout;
  }
  return Layout::of(extent);
}

/// The buffer or image that the new image is created from, if any.
Memory* check_image_source(RuleContext rules, const Context& context,
                           const cl_image_desc& description) {
  const Device& device = context.device();
  const bool needs_buffer = description.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (description.buffer == nullptr) {
    if (needs_buffer)
      apply_rule(Rule::image_buffer_missing, rules,
                 "image_desc->mem_object is NULL, but a 1D image buffer needs a buffer");
    return nullptr;
  }
  if (!needs_buffer && description.image_type != CL_MEM_OBJECT_IMAGE2D) {
    apply_rule(Rule::image_buffer_unasked, rules,
               "image_desc->mem_object must be NULL for this type of image");
    return nullptr;
  }
  auto& source = from_handle<Memory>(description.buffer, "image_desc->mem_object",
                                     CL_INVALID_IMAGE_DESCRIPTOR);
  const bool is_view = !needs_buffer && source.type == CL_MEM_OBJECT_IMAGE2D;
  if (source.context.get() != &context || (source.type != CL_MEM_OBJECT_BUFFER && !is_view)) {
    reject("parent-not-buffer", CL_INVALID_IMAGE_DESCRIPTOR,
           "image_desc->mem_object is not a buffer of this context");
  }
  if (!needs_buffer && !is_view && context.greatest_answer(CL_DEVICE_IMAGE_PITCH_ALIGNMENT) == 0 &&
      !device.has_extension("cl_khr_image2d_from_buffer")) {
    apply_rule(Rule::image_2d_from_buffer_unsupported, rules,
               "the device lacks cl_khr_image2d_from_buffer");
  }
  return &source;
}

void fit_into_source(RuleContext rules, ImageShape& shape, const Memory& source) {
  if (source.image) {
    if (shape.size != source.image->size) {
      reject("parent-size", CL_INVALID_IMAGE_DESCRIPTOR,
             "the size in image_desc differs from that of image_desc->mem_object");
    }
    if (shape.element_size != source.image->element_size ||
        shape.format.image_channel_data_type != source.image->format.image_channel_data_type) {
      reject("parent-format", CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
             "image_format is not compatible with that of image_desc->mem_object");
    }
    shape.layout = source.image->layout;
    return;
  }
  const std::uint64_t pixels = source.context->greatest_answer(CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
  if (shape.description.image_type == CL_MEM_OBJECT_IMAGE2D && pixels != 0 &&
      shape.layout.row_pitch % (pixels * shape.element_size) != 0) {
    apply_rule(
        Rule::image_2d_from_buffer_misaligned_pitch,
        rules.with(details_if(shape.layout.row_pitch % pixels == 0, Detail::aligned_in_bytes))
            .resting_on(alignment_guess(rules.device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT,
                                        shape.layout.row_pitch % shape.element_size == 0
                                            ? shape.layout.row_pitch / shape.element_size
                                            : 0)),
        "image_row_pitch ({} bytes) is not a multiple of CL_DEVICE_IMAGE_PITCH_ALIGNMENT "
        "({} pixels)",
        shape.layout.row_pitch, pixels);
  }
  if (shape.layout.slice_pitch > source.size) {
    apply_rule(Rule::image_buffer_too_small, rules,
               "the image's size ({} bytes) exceeds its buffer's size ({})",
               shape.layout.slice_pitch, source.size);
  }
}

/// Sets the size and the layout. Returns the layout of the host's data.
Layout lay_out(RuleContext rules, const Context& context, ImageShape& shape, cl_mem_flags flags,
               const void* host_ptr, const Memory* source) {
  const ImageType& type = *find_image_type(shape.description.image_type);
  shape.size = check_image_size(rules, context, type, shape.description);
  const Layout external_layout =
      check_pitches(rules, type, shape, host_ptr != nullptr || source != nullptr);
  const bool keeps_pitches = source != nullptr || (flags & CL_MEM_USE_HOST_PTR) != 0;
  shape.layout = keeps_pitches ? external_layout : Layout::of(shape.extent());
  if (source != nullptr) fit_into_source(rules, shape, *source);
  return external_layout;
}

const ImageType& type_of(const Memory& image) { return *find_image_type(image.type); }

std::pair<std::size_t, std::size_t> reported_pitches(const Memory& image) {
  return shown_pitches(image.context->device(), image, image.image->reported_layout);
}

std::string size_bytes_if(bool applies, std::size_t size) { return bytes_of(applies ? size : 0); }

constexpr ObjectQuery<Memory> image_queries[] = {
    {CL_IMAGE_FORMAT, 100, [](Memory& it) { return bytes_of(it.image->format); }},
    {CL_IMAGE_ELEMENT_SIZE, 100, [](Memory& it) { return bytes_of(it.image->element_size); }},
    {CL_IMAGE_ROW_PITCH, 100, [](Memory& it) { return bytes_of(reported_pitches(it).first); }},
    {CL_IMAGE_SLICE_PITCH, 100, [](Memory& it) { return bytes_of(reported_pitches(it).second); }},
    {CL_IMAGE_WIDTH, 100, [](Memory& it) { return bytes_of(it.image->size[0]); }},
    {CL_IMAGE_HEIGHT, 100,
     [](Memory& it) { return size_bytes_if(type_of(it).has_rows(), it.image->size[1]); }},
    {CL_IMAGE_DEPTH, 100,
     [](Memory& it) { return size_bytes_if(it.type == CL_MEM_OBJECT_IMAGE3D, it.image->size[2]); }},
    {CL_IMAGE_ARRAY_SIZE, 120,
     [](Memory& it) { return size_bytes_if(type_of(it).is_array(), it.image->size[2]); }},
    {CL_IMAGE_BUFFER, 120, [](Memory& it) { return handle_bytes(it.parent.get()); }},
    {CL_IMAGE_NUM_MIP_LEVELS, 120,
     [](Memory& it) { return bytes_of(it.image->reported_mip_levels); }},
    {CL_IMAGE_NUM_SAMPLES, 120,
     [](Memory& it) { return bytes_of(it.image->description.num_samples); }},
};

template <class Value>
std::string zero_answer(Memory& /*memory*/) {
  return bytes_of(Value{});
}

/// For a driver that lets a buffer pass for an image.
constexpr ObjectQuery<Memory> image_queries_of_buffer[] = {
    {CL_IMAGE_FORMAT, 100, zero_answer<cl_image_format>},
    {CL_IMAGE_ELEMENT_SIZE, 100, zero_answer<std::size_t>},
    {CL_IMAGE_ROW_PITCH, 100, zero_answer<std::size_t>},
    {CL_IMAGE_SLICE_PITCH, 100, zero_answer<std::size_t>},
    {CL_IMAGE_WIDTH, 100, zero_answer<std::size_t>},
    {CL_IMAGE_HEIGHT, 100, zero_answer<std::size_t>},
    {CL_IMAGE_DEPTH, 100, zero_answer<std::size_t>},
    {CL_IMAGE_ARRAY_SIZE, 120, zero_answer<std::size_t>},
    {CL_IMAGE_BUFFER, 120, zero_answer<std::uintptr_t>},
    {CL_IMAGE_NUM_MIP_LEVELS, 120, zero_answer<cl_uint>},
    {CL_IMAGE_NUM_SAMPLES, 120, zero_answer<cl_uint>},
};

}  // namespace

cl_mem make_image(DeferredErrorSlot& deferred, Context& context, MemoryProperties properties,
                  cl_mem_flags flags, const cl_image_format* image_format,
                  const cl_image_desc* given, void* host_ptr) {
  begin_checks();
  const RuleContext rules =
      RuleContext(context.device(), &deferred)
          .with(given != nullptr ? persona::image_type_details(given->image_type) : Details());
  if (context.greatest_answer(CL_DEVICE_IMAGE_SUPPORT) == 0) {
    apply_rule(Rule::image_unsupported, rules, "CL_DEVICE_IMAGE_SUPPORT is false");
  }
  flags |= properties.flags;
  auto shape = std::make_unique<ImageShape>();
  shape->description = check_description(rules, given, host_ptr != nullptr);
  const ImageType& type = *find_image_type(shape->description.image_type);
  Memory* source = check_image_source(rules, context, shape->description);
  // The flag is only for clGetSupportedImageFormats, but programs pass it here and drivers accept
  // it.
  const cl_mem_flags own_flags = flags & ~CL_MEM_KERNEL_READ_AND_WRITE;
  if (source == nullptr) check_memory_flags(rules, Place::image_flag, own_flags);
  const cl_mem_flags all_flags =
      source != nullptr ? inherited_flags(rules, Place::image_flag, *source, own_flags) : flags;
  void* host_data = check_host_pointer(rules, flags, host_ptr);
  shape->format = check_image_format(rules, context, image_format, type.type, all_flags);
  shape->element_size = element_size(shape->format);
  shape->has_chroma_plane = is_planar_format(shape->format);
  if (shape->has_chroma_plane) check_planar_image(context, shape->description, flags);

  const bool is_plane = source != nullptr && source->image && source->image->has_chroma_plane;
  const std::size_t origin = is_plane ? select_plane(*shape, *source->image) : 0;
  const Layout external_layout =
      is_plane ? Layout() : lay_out(rules, context, *shape, flags, host_ptr, source);

  const bool uses_host_memory =
      ((source != nullptr ? source->flags : flags) & CL_MEM_USE_HOST_PTR) != 0;
  const bool omits_row_pitch =
      shape->description.image_row_pitch == 0 && shape->description.image_slice_pitch != 0;
  end_checks(rules.with(details_if(uses_host_memory, Detail::use_host_ptr) |
                        details_if(omits_row_pitch, Detail::no_row_pitch)));
  set_reported_layout(rules.device, *shape, flags, source);
  const Ref<Memory> image =
      create<Memory>(context, type.type, all_flags,
                     saturating_multiply(shape->layout.slice_pitch, shape->size[2]));
  image->image = std::move(shape);
  image->properties = std::move(properties.list);
  if (source != nullptr) image->make_view_of(*source, origin);
  if (source == nullptr && image->size > context.max_allocation()) {
    Call::current().add_finding(
        FindingKind::unmodelled, "image-over-max-alloc",
        exceeds_limit("the image's size", image->size, "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
                      context.max_allocation()) +
            "; the driver may refuse such an image");
  }
  image->finish_creation(deferred, host_data, external_layout);
  return image->retained_handle();
}

CL_ENTRY cl_mem CL_API_CALL clCreateImage(cl_context context, cl_mem_flags flags,
                                          const cl_image_format* image_format,
                                          const cl_image_desc* image_desc, void* host_ptr,
                                          cl_int* errcode_ret) {
  return CL_CALL(context, flags, image_format, image_desc, host_ptr)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        auto& owner = from_handle<Context>(context);
        require_version({owner.device(), &deferred}, 120);
        return make_image(deferred, owner, {}, flags, image_format, image_desc, host_ptr);
      });
}

CL_ENTRY cl_mem CL_API_CALL clCreateImageWithProperties(cl_context context,
                                                        const cl_mem_properties* properties,
                                                        cl_mem_flags flags,
                                                        const cl_image_format* image_format,
                                                        const cl_image_desc* image_desc,
                                                        void* host_ptr, cl_int* errcode_ret) {
  return CL_CALL(context, properties, flags, image_format, image_desc, host_ptr)(
      errcode_ret, [&](DeferredErrorSlot& deferred) {
        auto& owner = from_handle<Context>(context);
        return make_image(deferred, owner,
                          check_memory_properties({owner.device(), &deferred}, properties), flags,
                          image_format, image_desc, host_ptr);
      });
}

CL_ENTRY cl_mem CL_API_CALL clCreateImage2D(cl_context context, cl_mem_flags flags,
                                            const cl_image_format* image_format, size_t image_width,
                                            size_t image_height, size_t image_row_pitch,
                                            void* host_ptr, cl_int* errcode_ret) {
  return CL_CALL(context, flags, image_format, image_width, image_height, image_row_pitch,
                 host_ptr)(errcode_ret, [&](DeferredErrorSlot& deferred) {
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, image_width, image_height, 0, 0,
                                    image_row_pitch};
    return make_image(deferred, from_handle<Context>(context), {}, flags, image_format,
                      &description, host_ptr);
  });
}

CL_ENTRY cl_mem CL_API_CALL clCreateImage3D(cl_context context, cl_mem_flags flags,
                                            const cl_image_format* image_format, size_t image_width,
                                            size_t image_height, size_t image_depth,
                                            size_t image_row_pitch, size_t image_slice_pitch,
                                            void* host_ptr, cl_int* errcode_ret) {
  return CL_CALL(context, flags, image_format, image_width, image_height, image_depth,
                 image_row_pitch, image_slice_pitch,
                 host_ptr)(errcode_ret, [&](DeferredErrorSlot& deferred) {
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE3D, image_width, image_height,
                                    image_depth,           0,           image_row_pitch,
                                    image_slice_pitch};
    return make_image(deferred, from_handle<Context>(context), {}, flags, image_format,
                      &description, host_ptr);
  });
}

CL_ENTRY cl_int CL_API_CALL clGetImageInfo(cl_mem image, cl_image_info param_name,
                                           size_t param_value_size, void* param_value,
                                           size_t* param_value_size_ret) {
  return CL_CALL(image, param_name, param_value_size, param_value, param_value_size_ret)([&] {
    auto& memory = from_handle<Memory>(image);
    const Device& device = memory.context->device();
    const InfoOutput output{param_value_size, param_value, param_value_size_ret};
    if (memory.image) return answer_query(image_queries, memory, device, param_name, output);
    apply_rule(Rule::mem_not_image, device, "{} is not an image", argument_name(memory));
    answer_query(image_queries_of_buffer, memory, device, param_name, output);
    Call::current().report_beside_success(
        "buffer-as-image", "what the driver answers for a buffer as an image; the answer is 0");
  });
}

}  // namespace clpersona::mockicd
