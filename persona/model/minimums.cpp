#include "persona/model/minimums.hpp"

#include <algorithm>

#include "persona/model/capabilities.hpp"
#include "persona/spec/queries.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

namespace minimum {

constexpr std::uint64_t KiB = 1024;
constexpr std::uint64_t MiB = 1024 * KiB;
constexpr std::uint64_t double_flags =
    CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM;
constexpr std::uint64_t double_flags_1x = double_flags | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
constexpr std::uint64_t device_queue_flags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
constexpr std::uint64_t atomic_flags =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
constexpr std::uint64_t fence_flags = atomic_flags | CL_DEVICE_ATOMIC_ORDER_ACQ_REL;

/// A device has the feature if this query is not zero, or if it lists this extension.
struct Feature {
  cl_uint query = 0;
  std::string_view extension;
  bool required_in_2x = false;
};

constexpr Feature any{};
constexpr Feature compiler{CL_DEVICE_COMPILER_AVAILABLE};
constexpr Feature fp16{CL_DEVICE_EXTENSIONS, "cl_khr_fp16"};
constexpr Feature fp64{CL_DEVICE_EXTENSIONS, "cl_khr_fp64"};
constexpr Feature images{CL_DEVICE_IMAGE_SUPPORT};
constexpr Feature read_write_images{CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "", true};
constexpr Feature global_variables{CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "", true};
constexpr Feature device_queues{CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, "", true};
constexpr Feature svm{CL_DEVICE_SVM_CAPABILITIES, "", true};
constexpr Feature pipes{CL_DEVICE_PIPE_SUPPORT, "", true};
constexpr Feature sub_groups{CL_DEVICE_MAX_NUM_SUB_GROUPS, "", true};

struct Row {
  cl_uint id;
  int from;
  Feature feature;
  std::uint64_t full;
  std::uint64_t embedded;
};

constexpr Row rows[] = {
#define MINIMUM(id, from, feature, full, embedded) {id, from, feature, full, embedded},
#include "persona/spec/tables/minimums.def"
#undef MINIMUM
};

}  // namespace minimum

bool is_version_2x(const Device& device) { return opencl_version(device) / 100 == 2; }

bool offers_feature(const Device& device, const minimum::Feature& feature) {
  if (feature.query == 0) return true;
  if (!feature.extension.empty()) return has_extension(device, feature.extension);
  if (feature.query == CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS &&
      !offers_feature(device, minimum::images)) {
    return false;
  }
  return (feature.required_in_2x && is_version_2x(device)) ||
         device.info.number(feature.query) != 0;
}

std::uint64_t min_allocation(const Device& device, std::uint64_t floor) {
  std::uint64_t quarter = device.info.number(CL_DEVICE_GLOBAL_MEM_SIZE) / 4;
  if (opencl_version(device) >= 200) quarter = std::min(quarter, 1024 * minimum::MiB);
  return std::max(quarter, floor);
}

}  // namespace

bool is_embedded(const Device& device) {
  return trim(device.info.text(CL_DEVICE_PROFILE)) == "EMBEDDED_PROFILE";
}

std::optional<std::uint64_t> specified_minimum(const Device& device, cl_uint id) {
  if (device.info.number(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CUSTOM) return std::nullopt;
  const minimum::Row* latest = nullptr;
  for (const minimum::Row& row : minimum::rows) {
    if (row.id == id && row.from <= opencl_version(device)) latest = &row;
  }
  if (latest == nullptr || !offers_feature(device, latest->feature)) return std::nullopt;
  const std::uint64_t min_value = is_embedded(device) ? latest->embedded : latest->full;
  return id == CL_DEVICE_MAX_MEM_ALLOC_SIZE ? min_allocation(device, min_value) : min_value;
}

bool meets_minimum(const Device& device, cl_uint id, std::uint64_t number) {
  const std::uint64_t min_value = specified_minimum(device, id).value_or(0);
  const ValueType type = query_type(Scope::device, id);
  if (type.form != Form::flags) return number >= min_value;
  const bool allows_nearest =
      type.symbols == Symbols::fp_config && min_value == CL_FP_ROUND_TO_ZERO;
  return (number & min_value) == min_value ||
         (allows_nearest && (number & CL_FP_ROUND_TO_NEAREST) != 0);
}

std::vector<cl_uint> minimum_depends_on(cl_uint id) {
  std::vector<cl_uint> ids{CL_DEVICE_VERSION, CL_DEVICE_PROFILE};
  if (id == CL_DEVICE_MAX_MEM_ALLOC_SIZE) ids.push_back(CL_DEVICE_GLOBAL_MEM_SIZE);
  for (const minimum::Row& row : minimum::rows) {
    if (row.id == id && row.feature.query != 0) ids.push_back(row.feature.query);
  }
  return ids;
}

std::vector<std::string> required_extensions(const Device& device) {
  if (opencl_version(device) < 110 || is_embedded(device) ||
      device.info.number(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CUSTOM) {
    return {};
  }
  std::vector<std::string> names{
      "cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
      "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
      "cl_khr_local_int32_extended_atomics"};
  if (is_version_2x(device) && offers_feature(device, minimum::images)) {
    names.insert(names.end(),
                 {"cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer"});
  }
  return names;
}

std::string minimum_formats_file(const Device& device) {
  if (!offers_feature(device, minimum::images)) return {};
  if (is_embedded(device)) return "shared/formats-embedded";
  if (is_version_2x(device)) return "shared/formats-2.0";
  const bool read_write =
      opencl_version(device) >= 300 && offers_feature(device, minimum::read_write_images);
  return read_write ? "shared/formats-read-write" : "shared/formats-full";
}

}  // namespace clpersona::persona
