#include "recorder/import/filling.hpp"

#include <algorithm>
#include <set>

#include "persona/model/capabilities.hpp"
#include "persona/model/minimums.hpp"
#include "persona/spec/functions.hpp"
#include "recorder/import/borrowing.hpp"
#include "recorder/import/derived_answers.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

using persona::Answer;
using persona::Device;
using persona::Platform;
using persona::Query;
using persona::Scope;
using persona::value_answer;

constexpr const char* derived_mark = "from other answers";
constexpr const char* minimum_mark = "specification's minimum";
constexpr const char* absent_mark = "not in the report";

bool is_required(const Query& query, int version) {
  return query.since != 0 && query.since <= std::max(version, 100);
}

bool is_advertised(const Query& query, const Device& device) {
  return std::ranges::any_of(split(query.extensions),
                             [&](const std::string& name) { return has_extension(device, name); });
}

/// Zero, or empty, where the specification allows that.
Answer default_answer(const Query& query) {
  constexpr std::array<cl_uint, 4> ones{CL_DEVICE_AVAILABLE, CL_DEVICE_ENDIAN_LITTLE,
                                        CL_DEVICE_REFERENCE_COUNT,
                                        CL_DEVICE_PROFILING_TIMER_RESOLUTION};
  const persona::ValueType& type = query.type;
  if (type.form == persona::Form::text) return value_answer(persona::text_bytes(""), absent_mark);
  if (type.is_list && query.id != CL_DEVICE_PARTITION_PROPERTIES)
    return value_answer("", absent_mark);
  return value_answer(persona::number_bytes(std::ranges::count(ones, query.id), type.width),
                      absent_mark);
}

std::optional<Answer> minimum_answer(const Device& device, const Query& query) {
  const auto min_value = specified_minimum(device, query.id);
  if (!min_value) return std::nullopt;
  const std::string one = persona::number_bytes(*min_value, query.type.width);
  return value_answer(query.type.is_list ? one + one + one : one, minimum_mark);
}

/// Some forms print only a part of an answer.
void mark_partial_answers(ReportForm form, const Family& family, persona::Answers& info) {
  constexpr cl_uint planar_yuv_width = 0x417E;
  constexpr cl_uint first_fp_atomics = 0x4231;
  constexpr cl_uint last_fp_atomics = 0x4233;
  constexpr std::uint64_t hidden_by_amd = CL_FP_SOFT_FLOAT | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  for (auto& [id, answer] : info.listed) {
    const std::uint64_t bits = persona::bytes_number(answer.bytes);
    if (!answer.ok() || form == ReportForm::json) continue;
    if (id == planar_yuv_width && form == ReportForm::human) {
      answer.inferred = "clinfo prints the width of 2D images here";
    } else if (id >= first_fp_atomics && id <= last_fp_atomics && bits <= UINT16_MAX) {
      answer.inferred = "clinfo shows only the flags of global memory";
    } else if (id == CL_DEVICE_DOUBLE_FP_CONFIG && bits != 0 &&
               (family.device.info.number(id) & ~bits & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
      answer.bytes = persona::number_bytes(bits | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, sizeof bits);
      answer.inferred = "clinfo hides one flag, which is from " + family.source;
    } else if (id == CL_DEVICE_SINGLE_FP_CONFIG && form == ReportForm::amd) {
      answer.bytes =
          persona::number_bytes(bits | (family.answers.number(id) & hidden_by_amd), sizeof bits);
      answer.inferred = "AMD's clinfo shows six of the eight flags";
    }
  }
}

/// clinfo prints these lists as JSON objects that repeat a key, and a JSON formatter keeps only one
/// entry.
void restore_merged_lists(const DeviceInReport& context, Device& device) {
  for (const cl_uint id : {CL_DEVICE_OPENCL_C_ALL_VERSIONS, CL_DEVICE_ILS_WITH_VERSION}) {
    if (device.info.name_versions(id).size() != 1) continue;
    Answer& answer = device.info.listed[id];
    std::string whole = derived_answer(context, *find_query(Scope::device, id)).value_or("");
    if (whole.find(answer.bytes) == std::string::npos) whole += answer.bytes;
    if (whole != answer.bytes) answer = value_answer(whole, derived_mark);
  }
}

void fill_answer(const DeviceInReport& context, const Family& family, const Query& query,
                 Device& device) {
  if (device.info.listed.contains(query.id)) return;
  const bool required = is_required(query, opencl_version(device));
  if (!required && !is_advertised(query, device)) return;
  std::optional<Answer> answer;
  if (family.answers.has(query.id) && (query.extensions.empty() || is_advertised(query, device))) {
    answer = family.answers[query.id];
  } else if (const auto bytes = derived_answer(context, query)) {
    answer = value_answer(*bytes, derived_mark);
  } else {
    answer = minimum_answer(device, query);
  }
  if (!answer && required) answer = default_answer(query);
  if (answer) device.info.listed[query.id] = *answer;
}

Device filled_device(DeviceInReport context, const Family& family) {
  // Other answers are derived from `first`, and `last` is derived from the others.
  constexpr std::array<cl_uint, 9> first{CL_DEVICE_VERSION,
                                         CL_DEVICE_PROFILE,
                                         CL_DEVICE_TYPE,
                                         CL_DEVICE_NAME,
                                         CL_DEVICE_IMAGE_SUPPORT,
                                         CL_DEVICE_EXTENSIONS,
                                         CL_DEVICE_COMPILER_AVAILABLE,
                                         CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                                         CL_DEVICE_OPENCL_C_VERSION};
  constexpr cl_uint last = CL_DEVICE_OPENCL_C_FEATURES;
  Device device{context.reported->info};
  context.device = &device;
  mark_partial_answers(context.reported->form, family, device.info);
  device.info.others.inferred = absent_mark;
  for (const cl_uint id : first)
    fill_answer(context, family, *find_query(Scope::device, id), device);
  for (const Query& query : queries_of(Scope::device)) {
    if (query.id != last) fill_answer(context, family, query, device);
  }
  fill_answer(context, family, *find_query(Scope::device, last), device);
  if (context.reported->form == ReportForm::json) restore_merged_lists(context, device);
  if (const std::string file = minimum_formats_file(device); !file.empty()) {
    device.image_formats = {file, minimum_mark};
  }
  borrow_from_family(family, context.reported->kernel_multiple, device);
  return device;
}

void fill_platform_answers(const ReportedPlatform& reported, const Family& family,
                           Platform& platform) {
  const persona::Answers none;
  const persona::Answers& device = reported.devices.empty() ? none : reported.devices[0].info;
  const auto fill = [&](cl_uint id, std::string_view text, std::string_view otherwise) {
    platform.info.listed.emplace(id, text.empty()
                                         ? value_answer(persona::text_bytes(otherwise), absent_mark)
                                         : value_answer(persona::text_bytes(text), derived_mark));
  };
  fill(CL_PLATFORM_NAME,
       family.platform_name.empty() ? device.text(CL_DEVICE_VENDOR) : family.platform_name,
       "unknown platform");
  fill(CL_PLATFORM_VENDOR, device.text(CL_DEVICE_VENDOR), "");
  fill(CL_PLATFORM_VERSION, device.text(CL_DEVICE_VERSION), "OpenCL 1.2 ");
  fill(CL_PLATFORM_PROFILE, device.text(CL_DEVICE_PROFILE), "FULL_PROFILE");
  fill(CL_PLATFORM_EXTENSIONS, "", "cl_khr_icd");
  if (std::ranges::count(extensions(platform), "cl_khr_icd") != 0) {
    fill(CL_PLATFORM_ICD_SUFFIX_KHR, family.icd_suffix, "ICD");
  }
  for (const Query& query : queries_of(Scope::platform)) {
    if (!is_required(query, opencl_version(platform))) continue;
    const auto bytes = derived_platform_answer(platform, query);
    platform.info.listed.emplace(
        query.id, bytes ? value_answer(*bytes, derived_mark) : default_answer(query));
  }
  platform.info.others.inferred = absent_mark;
}

persona::ExtensionFunctions advertised_functions(const Platform& platform) {
  std::vector<std::string> listed = extensions(platform);
  std::set<std::string, std::less<>> names(listed.begin(), listed.end());
  for (const Device& device : platform.devices) {
    listed = extensions(device);
    names.insert(listed.begin(), listed.end());
  }
  persona::ExtensionFunctions functions{derived_mark};
  for (const persona::Function& function : persona::all_functions()) {
    if (names.contains(function.extension)) functions.names.emplace_back(function.name);
  }
  return functions;
}

}  // namespace

std::vector<Platform> filled_platforms(const Report& report) {
  Families families;
  std::vector<Platform> platforms;
  for (const ReportedPlatform& reported : report.platforms) {
    Platform platform{reported.info};
    const Family& first = families.find(
        reported.info, reported.devices.empty() ? persona::Answers() : reported.devices[0].info);
    fill_platform_answers(reported, first, platform);
    for (const ReportedDevice& device : reported.devices) {
      const DeviceInReport context{&platform, platforms.size(), platform.devices.size(),
                                   reported.devices.size(), &device};
      platform.devices.push_back(filled_device(context, families.find(reported.info, device.info)));
    }
    platform.extension_functions = advertised_functions(platform);
    platforms.push_back(std::move(platform));
  }
  return platforms;
}

}  // namespace clpersona::recorder
