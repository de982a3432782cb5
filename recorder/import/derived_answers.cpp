#include "recorder/import/derived_answers.hpp"

#include <algorithm>
#include <set>

#include "persona/model/capabilities.hpp"
#include "persona/model/minimums.hpp"
#include "persona/model/summary.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

namespace vendor_query {
constexpr cl_uint warp_size_nv = 0x4003;
constexpr cl_uint preferred_group_size_amd = 0x4030;
constexpr cl_uint max_group_size_amd = 0x4031;
constexpr cl_uint board_name_amd = 0x4038;
constexpr cl_uint free_memory_amd = 0x4039;
constexpr cl_uint wavefront_width_amd = 0x4043;
constexpr cl_uint local_memory_per_unit_amd = 0x4047;
constexpr cl_uint gfxip_major_amd = 0x404A;
constexpr cl_uint gfxip_minor_amd = 0x404B;
constexpr cl_uint peer_count_amd = 0x4088;
constexpr cl_uint peers_amd = 0x4089;
}  // namespace vendor_query

cl_version packed_version(int version) {
  return CL_MAKE_VERSION(version / 100, version / 10 % 10, 0);
}

std::string versioned_names(const std::vector<std::string>& names, int version) {
  std::string bytes;
  for (const std::string& name : names) {
    bytes += persona::name_version_bytes(
        {name.substr(0, CL_NAME_VERSION_MAX_NAME_SIZE - 1), packed_version(version)});
  }
  return bytes;
}

/// The extensions that the version requires, and those that the reported answers imply: clinfo
/// makes an extension's queries only if the device has it.
std::string implied_extensions(const DeviceInReport& context) {
  const std::vector<std::string> required = required_extensions(*context.device);
  std::set<std::string> names(required.begin(), required.end());
  names.insert(context.reported->hinted_extensions.begin(),
               context.reported->hinted_extensions.end());
  for (const persona::Query& query : queries_of(persona::Scope::device)) {
    const bool implies_extension = query.since == 0 || query.id == CL_DEVICE_DOUBLE_FP_CONFIG;
    if (implies_extension && !query.extensions.empty() &&
        context.reported->info.number(query.id) != 0) {
      names.insert(split(query.extensions)[0]);
    }
  }
  if (context.reported->info.number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) != 0)
    names.insert("cl_khr_fp64");
  return join({names.begin(), names.end()}, " ");
}

std::vector<std::string> implied_features(const persona::Device& device) {
  struct Row {
    std::string_view feature;
    std::string_view extension;
    cl_uint id;
  };
  constexpr Row rows[] = {
#define FEATURE(feature, extension, id) {feature, extension, id},
#include "persona/spec/tables/features.def"
#undef FEATURE
  };
  std::vector<std::string> names;
  if (!is_embedded(device) || has_extension(device, "cles_khr_int64"))
    names.emplace_back("__opencl_c_int64");
  for (const Row& row : rows) {
    if (row.id != 0 ? device.info.number(row.id) != 0 : has_extension(device, row.extension)) {
      names.emplace_back(row.feature);
    }
  }
  return names;
}

std::optional<std::string> derived_text(const DeviceInReport& context, cl_uint id) {
  const persona::Device& device = *context.device;
  const persona::Answers& platform = context.platform->info;
  switch (id) {
    case CL_DEVICE_NAME:
      return std::string(device.info.has(vendor_query::board_name_amd)
                             ? device.info.text(vendor_query::board_name_amd)
                             : "unknown device");
    case CL_DEVICE_VENDOR:
      return std::string(platform.text(CL_PLATFORM_VENDOR));
    case CL_DEVICE_PROFILE:
      return std::string(platform.text(CL_PLATFORM_PROFILE));
    case CL_DEVICE_VERSION:
      return format("OpenCL {} ",
                    persona::version_title(std::max(opencl_version(*context.platform), 100)));
    case CL_DEVICE_OPENCL_C_VERSION: {
      const int version = opencl_version(device);
      return format("OpenCL C {} ",
                    persona::version_title(version >= 300 ? 120 : std::min(version, 200)));
    }
    case CL_DEVICE_EXTENSIONS:
      return implied_extensions(context);
    case CL_DEVICE_IL_VERSION:
      if (has_extension(device, "cl_khr_il_program")) return "SPIR-V_1.0";
      return std::nullopt;
    default:
      return std::nullopt;
  }
}

std::optional<std::string> derived_list(const DeviceInReport& context, cl_uint id) {
  const persona::Device& device = *context.device;
  std::string bytes;
  switch (id) {
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return versioned_names(extensions(device), 100);
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
      return versioned_names(split(device.info.text(CL_DEVICE_BUILT_IN_KERNELS), "; "), 100);
    case CL_DEVICE_OPENCL_C_FEATURES:
      return versioned_names(implied_features(device), 300);
    case CL_DEVICE_ILS_WITH_VERSION:
      for (const std::string& name : split(device.info.text(CL_DEVICE_IL_VERSION))) {
        bytes += versioned_names({name.substr(0, name.rfind('_'))}, persona::version_number(name));
      }
      return bytes;
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      for (const int version : {100, 110, 120, 200, 300}) {
        if (version != 200 ||
            persona::version_number(device.info.text(CL_DEVICE_OPENCL_C_VERSION)) == 200) {
          bytes += versioned_names({"OpenCL C"}, version);
        }
      }
      return bytes;
    case vendor_query::free_memory_amd:  // in KiB: all of it, and the largest block
      bytes = persona::number_bytes(device.info.number(CL_DEVICE_GLOBAL_MEM_SIZE) / 1024,
                                    sizeof(std::size_t));
      return bytes + bytes;
    case vendor_query::peers_amd:
      for (std::size_t peer = 0; peer < context.devices_in_platform; ++peer) {
        const bool has_room =
            bytes.size() / sizeof(cl_device_id) < device.info.number(vendor_query::peer_count_amd);
        if (has_room && peer != context.position)
          bytes += persona::number_bytes(peer + 1, sizeof(cl_device_id));
      }
      return bytes.empty() ? std::nullopt : std::optional(bytes);
    default:
      return std::nullopt;
  }
}

/// "gfx90a:sramecc+" is 9.0, and "gfx1151" is 11.5.
std::optional<std::uint64_t> graphics_ip(std::string_view name, cl_uint id) {
  const std::string_view digits =
      name.starts_with("gfx") ? name.substr(3, name.find_first_not_of("0123456789abcdef", 3) - 3)
                              : "";
  if (digits.size() < 3) return std::nullopt;
  const std::size_t minor = digits.size() - 2;
  return parse_unsigned(id == vendor_query::gfxip_major_amd ? digits.substr(0, minor)
                                                            : digits.substr(minor, 1));
}

std::optional<std::uint64_t> vector_width(const persona::Device& device, std::string_view name) {
  if (name.ends_with("HALF")) return has_extension(device, "cl_khr_fp16");
  if (name.ends_with("DOUBLE")) return has_extension(device, "cl_khr_fp64");
  return 1;
}

std::optional<std::uint64_t> derived_number(const DeviceInReport& context,
                                            const persona::Query& query) {
  const persona::Device& device = *context.device;
  const persona::Answers& info = device.info;
  const auto same_as = [&](cl_uint id) {
    return info.has(id) ? std::optional(info.number(id)) : std::nullopt;
  };
  const auto one_if = [](bool holds) {
    return holds ? std::optional<std::uint64_t>(1) : std::nullopt;
  };
  if (query.name.find("_VECTOR_WIDTH_") != std::string_view::npos)
    return vector_width(device, query.name);
  switch (query.id) {
    case CL_DEVICE_PLATFORM:
      return context.platform_position + 1;
    case CL_DEVICE_TYPE:
      return CL_DEVICE_TYPE_GPU;
    case CL_DEVICE_NUMERIC_VERSION:
      return packed_version(opencl_version(device));
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      return same_as(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
      return one_if(has_extension(device, "cl_khr_image2d_from_buffer"));
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
      return one_if(has_extension(device, "cl_khr_subgroups"));
    case CL_DEVICE_PIPE_SUPPORT:
      return info.number(CL_DEVICE_MAX_PIPE_ARGS) != 0;
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      return info.number(CL_DEVICE_MAX_ON_DEVICE_QUEUES) != 0 ? CL_DEVICE_QUEUE_SUPPORTED : 0;
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:  // pipes and device queues need it
      return one_if(info.number(CL_DEVICE_MAX_PIPE_ARGS) != 0 ||
                    info.number(CL_DEVICE_MAX_ON_DEVICE_QUEUES) != 0);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return context.reported->kernel_multiple.value_or(1);
    case vendor_query::warp_size_nv:
    case vendor_query::wavefront_width_amd:
      return info.number(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU ? context.reported->kernel_multiple
                                                               : std::nullopt;
    case vendor_query::preferred_group_size_amd:
      return opencl_version(*context.platform) >= 210 ? same_as(CL_DEVICE_MAX_WORK_GROUP_SIZE)
                                                      : std::nullopt;
    case vendor_query::max_group_size_amd:  // the first of the sizes
      return opencl_version(*context.platform) >= 210 ? same_as(CL_DEVICE_MAX_WORK_ITEM_SIZES)
                                                      : std::nullopt;
    case vendor_query::local_memory_per_unit_amd:
      return same_as(CL_DEVICE_LOCAL_MEM_SIZE);
    case vendor_query::gfxip_major_amd:
    case vendor_query::gfxip_minor_amd:
      return graphics_ip(info.text(CL_DEVICE_NAME), query.id);
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<std::string> derived_answer(const DeviceInReport& context,
                                          const persona::Query& query) {
  if (query.type.is_list) return derived_list(context, query.id);
  if (query.type.form == persona::Form::text) {
    const auto text = derived_text(context, query.id);
    return text ? std::optional(persona::text_bytes(*text)) : std::nullopt;
  }
  const auto number = derived_number(context, query);
  return number ? std::optional(persona::number_bytes(*number, query.type.width)) : std::nullopt;
}

std::optional<std::string> derived_platform_answer(const persona::Platform& platform,
                                                   const persona::Query& query) {
  if (query.id == CL_PLATFORM_EXTENSIONS_WITH_VERSION)
    return versioned_names(extensions(platform), 100);
  if (query.id != CL_PLATFORM_NUMERIC_VERSION) return std::nullopt;
  return persona::number_bytes(packed_version(opencl_version(platform)), query.type.width);
}

}  // namespace clpersona::recorder
