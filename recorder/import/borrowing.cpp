#include "recorder/import/borrowing.hpp"

#include <algorithm>

#include "support/os/wildcards.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

struct FamilyRow {
  std::string_view platform;
  std::string_view device_version;
  std::string_view driver_version;
  cl_device_type type;
  std::string_view source;
  Family::Borrows borrows;
};

constexpr FamilyRow family_rows[] = {
#define FAMILY(platform, device_version, driver_version, type, source, borrows) \
  {platform, device_version, driver_version, type, source, Family::Borrows::borrows},
#include "recorder/import/families.def"
#undef FAMILY
};

bool is_of_family(const FamilyRow& row, const persona::Answers& platform,
                  const persona::Answers& device) {
  const std::pair<std::string_view, std::string_view> patterns[] = {
      {row.platform, platform.text(CL_PLATFORM_NAME)},
      {row.device_version, device.text(CL_DEVICE_VERSION)},
      {row.driver_version, device.text(CL_DRIVER_VERSION)}};
  bool is_recognised = false;
  for (const auto& [pattern, text] : patterns) {
    if (pattern == "*" || text.empty()) continue;
    if (!os::matches_wildcards(pattern, trim(text))) return false;
    is_recognised = true;
  }
  // Only the driver version distinguishes AMD's runtimes.
  const bool is_unsure = row.driver_version != "*" && !device.has(CL_DRIVER_VERSION);
  return is_recognised && !is_unsure && (device.number(CL_DEVICE_TYPE) & row.type) != 0;
}

}  // namespace

const Family& Families::find(const persona::Answers& platform, const persona::Answers& device) {
  const auto* row = std::ranges::find_if(
      family_rows, [&](const FamilyRow& one) { return is_of_family(one, platform, device); });
  const auto [entry, is_new] = by_row_.try_emplace(row);
  Family& family = entry->second;
  if (!is_new || row == std::end(family_rows)) return family;
  const persona::Platform source_platform = loader_.load(row->source).platforms.at(0);
  family = {std::string(row->source), row->borrows, source_platform.devices.at(0)};
  if (row->borrows == Family::Borrows::all) family.answers = family.device.info;
  family.platform_name = source_platform.info.text(CL_PLATFORM_NAME);
  family.icd_suffix = source_platform.info.text(CL_PLATFORM_ICD_SUFFIX_KHR);
  return family;
}

void borrow_from_family(const Family& family, std::optional<std::uint64_t> kernel_multiple,
                        persona::Device& device) {
  if (kernel_multiple.value_or(0) != 0 && *kernel_multiple <= UINT32_MAX) {
    device.compiler.entries["kernel_work_group_multiple"] = {
        static_cast<std::int64_t>(*kernel_multiple)};
  }
  if (family.source.empty()) return;
  device.conduct.from = family.source;
  if (family.borrows != Family::Borrows::conduct) device.compiler.from = family.source;
  device.info.buffers = family.device.info.buffers;
  if (family.borrows == Family::Borrows::all && !device.image_formats.from.empty()) {
    device.image_formats = {family.source, family.device.image_formats.inferred};
  }
}

}  // namespace clpersona::recorder
