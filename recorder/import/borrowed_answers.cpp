#include <algorithm>

#include "persona/edit/promises.hpp"
#include "persona/edit/related_answers.hpp"
#include "persona/model/capabilities.hpp"
#include "persona/model/minimums.hpp"
#include "recorder/import/borrowing.hpp"
#include "recorder/import/likeness.hpp"
#include "recorder/import/vendor_queries.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

using persona::Answer;
using persona::Device;
using persona::Query;

/// Answers that describe one machine, and say nothing about another.
bool is_personal(const Query& query, const Device& device, const Lender& lender) {
  const persona::Answers& theirs = lender.device.info;
  // A simulator, or Mesa on some GPUs, gives these numbers for want of real ones.
  if (query.id == CL_DEVICE_MAX_CLOCK_FREQUENCY) return theirs.number(query.id) <= 1;
  if (query.id == CL_DEVICE_MAX_COMPUTE_UNITS) return theirs.number(query.id) == 9999;
  if (query.id == CL_DEVICE_VENDOR) return has_other_vendor_id(device.info, theirs);
  if (query.id == vendor_query::board_name_amd)
    return device.info.has(CL_DEVICE_NAME) && name_likeness(device.info, lender.device.info) != 1;
  return query.variability != persona::Variability::fixed ||
         query.type.form == persona::Form::platform || query.type.form == persona::Form::device ||
         query.id == vendor_query::peer_count_amd || query.name.starts_with("CL_DEVICE_LUID") ||
         query.name == "CL_DEVICE_NODE_MASK";
}

/// A device of the same vendor is the last resort for a sparse report.
bool is_of_other_driver(const DeviceInReport& context, const Lender& lender) {
  if (lender.kind == Lender::Kind::chosen || lender.family == nullptr) return false;
  return std::ranges::none_of(families_of_driver(lender.family->driver()), [&](const Family* row) {
    return may_be_of_family(*row, context.platform->info, {});
  });
}

/// The lender's answers, with those that it would give in OpenCL 3.0 for what its version requires.
persona::Answers answers_to_lend(const Device& lender) {
  constexpr std::uint64_t all_atomics =
      CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
      CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
      CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
  constexpr std::pair<cl_uint, std::uint64_t> required_in_2x[] = {
      {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, CL_TRUE},
      {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE},
      {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE},
      {CL_DEVICE_PIPE_SUPPORT, CL_TRUE},
      {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED},
      {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, all_atomics},
      {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, all_atomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM}};
  persona::Answers info = lender.info;
  const auto add = [&](cl_uint id, std::uint64_t number) {
    const std::size_t width = query_type(persona::Scope::device, id).width;
    info.listed.emplace(id, persona::value_answer(persona::number_bytes(number, width)));
  };
  if (const auto multiple = observed_kernel_multiple(lender))
    add(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, *multiple);
  if (opencl_version(lender) / 100 != 2) return info;
  for (const auto& [id, number] : required_in_2x) add(id, number);
  std::string languages;
  for (const auto& [major, minor] : {std::pair(1U, 0U), {1, 1}, {1, 2}, {2, 0}, {3, 0}})
    languages += persona::name_version_bytes({"OpenCL C", CL_MAKE_VERSION(major, minor, 0U)});
  info.listed.emplace(CL_DEVICE_OPENCL_C_ALL_VERSIONS, persona::value_answer(languages));
  return info;
}

/// Some drivers repeat their devices' extensions in the platform's list, which the report may show.
void follow_platforms_list(const persona::Answers& platform, const Lender& lender,
                           std::set<std::string>& wanted, std::set<std::string>& unwanted) {
  const std::vector<std::string> own = split(platform.text(CL_PLATFORM_EXTENSIONS));
  const std::vector<std::string> theirs = split(lender.platform.text(CL_PLATFORM_EXTENSIONS));
  const std::vector<std::string> devices = extensions(lender.device);
  std::vector<std::string> repeated;
  std::ranges::copy_if(devices, std::back_inserter(repeated),
                       [&](const auto& name) { return std::ranges::count(theirs, name) != 0; });
  const bool is_shown = !own.empty() && platform[CL_PLATFORM_EXTENSIONS].inferred.empty();
  if (!is_shown || 2 * repeated.size() <= devices.size()) return;
  for (const std::string& name : own) {
    const bool is_platforms_only =
        std::ranges::count(theirs, name) != 0 && std::ranges::count(devices, name) == 0;
    if (!is_platforms_only && !unwanted.contains(name)) wanted.insert(name);
  }
  for (const std::string& name : repeated) {
    if (!wanted.contains(name)) unwanted.insert(name);
  }
}

/// The lender's answers as they would be if the device's were set in a profile that extends it.
persona::Answers laid_over(const DeviceInReport& context, const Lender& lender,
                           const persona::Answers& lent, const Device& device) {
  persona::Platform before;
  before.devices.push_back({lent});
  // A document's limits are for a device that has images.
  if (device.info.has(CL_DEVICE_IMAGE_SUPPORT)) {
    before.devices[0].info.listed.emplace(
        CL_DEVICE_IMAGE_SUPPORT, persona::value_answer(persona::number_bytes(1, sizeof(cl_bool))));
  }
  persona::Platform after = before;
  persona::Answers& info = after.devices[0].info;
  persona::ExplicitAnswers shown;
  for (const auto& [id, answer] : device.info.listed) {
    info.listed[id] = answer;
    shown.devices[0].insert(id);
  }
  std::set<std::string> unwanted;
  if (!device.info.listed.contains(CL_DEVICE_EXTENSIONS) && info.has(CL_DEVICE_EXTENSIONS)) {
    unwanted = absent_extensions(context);
    const std::vector<std::string> listed = extensions(lender.device);
    std::set<std::string> own = shown_extensions(context);
    follow_platforms_list(context.platform->info, lender, own, unwanted);
    const bool is_foreign = is_of_other_driver(context, lender);
    for (const std::string& name : listed) {
      if (is_foreign && !name.starts_with("cl_khr_") && !own.contains(name)) unwanted.insert(name);
    }
    std::string added;
    for (const std::string& name : own) {
      if (std::ranges::count(listed, name) == 0) added += ' ' + name;
    }
    if (!added.empty()) {
      info.listed[CL_DEVICE_EXTENSIONS].bytes =
          persona::text_bytes(std::string(trim(info.text(CL_DEVICE_EXTENSIONS))) + added);
    }
  }
  update_related_answers(before, after, shown, {unwanted});
  return std::move(info);
}

/// A lent limit must leave room for a part of it that the report shows.
void make_room_for_parts(persona::Answers& info) {
  constexpr std::pair<cl_uint, cl_uint> part_and_whole[] = {
      {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE},
      {CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_GLOBAL_MEM_SIZE},
      {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE},
      {CL_DEVICE_LOCAL_MEM_SIZE, vendor_query::local_memory_per_unit_amd}};
  for (const auto& [part, whole] : part_and_whole) {
    if (info.has(whole) && info.number(part) > info.number(whole)) {
      std::string& bytes = info.listed[whole].bytes;
      bytes = persona::number_bytes(info.number(part), bytes.size());
    }
  }
}

/// What follows the number in "OpenCL 2.1 AMD-APP (3602.0)".
std::string vendors_part(std::string_view version) {
  const std::size_t number = version.find('.');
  const std::size_t end = number != std::string_view::npos ? version.find(' ', number) : number;
  return std::string(end != std::string_view::npos ? trim(version.substr(end)) : "");
}

/// Lent version strings must name the build that the report's own do.
void name_the_same_build(const persona::Answers& platform, const Lender& lender,
                         const Device& device, persona::Answers& info) {
  const auto replace = [&](cl_uint id, std::string_view theirs, std::string_view own) {
    const std::size_t at = info.text(id).find(theirs);
    if (!own.empty() && !theirs.empty() && at != std::string::npos && !device.info.has(id))
      info.listed[id].bytes.replace(at, theirs.size(), own);
  };
  replace(CL_DRIVER_VERSION, platform_build(lender.platform), platform_build(platform));
  replace(CL_DEVICE_VERSION, vendors_part(lender.platform.text(CL_PLATFORM_VERSION)),
          vendors_part(platform.text(CL_PLATFORM_VERSION)));
  replace(CL_DEVICE_OPENCL_C_VERSION, vendors_part(lender.device.info.text(CL_DEVICE_VERSION)),
          vendors_part(info.text(CL_DEVICE_VERSION)));
}

/// Most drivers allow a fixed share of the memory in one allocation, and at least a quarter.
void scale_global_memory(const persona::Answers& lender, const Device& device,
                         persona::Answers& info) {
  const auto shown = static_cast<double>(device.info.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  const auto their_part = static_cast<double>(lender.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  const auto their_whole = static_cast<double>(lender.number(CL_DEVICE_GLOBAL_MEM_SIZE));
  if (device.info.listed.contains(CL_DEVICE_GLOBAL_MEM_SIZE) || shown == 0 || their_part == 0 ||
      their_whole == 0 || shown == their_part) {
    return;
  }
  const double whole = their_whole > their_part ? shown * their_whole / their_part : their_whole;
  constexpr double most = 0x1p63;
  info.listed[CL_DEVICE_GLOBAL_MEM_SIZE].bytes = persona::number_bytes(
      static_cast<std::uint64_t>(std::min({whole, 4 * shown, most})), sizeof(cl_ulong));
}

}  // namespace

std::optional<std::uint64_t> observed_kernel_multiple(const Device& device) {
  const auto fact = device.compiler.entries.find("kernel_work_group_multiple");
  if (fact == device.compiler.entries.end() || !fact->second.inferred.empty()) return std::nullopt;
  return std::get<std::int64_t>(fact->second.value);
}

bool has_query(const Device& device, const std::vector<std::string>& extensions,
               const Query& query) {
  return (query.since != 0 && query.since <= std::max(opencl_version(device), 100)) ||
         !defining_extension(query, extensions).empty();
}

void borrow_answers(const DeviceInReport& context, const Lender& lender, Device& device) {
  const persona::Answers lent = answers_to_lend(lender.device);
  Device fitted{laid_over(context, lender, lent, device)};
  scale_global_memory(lender.device.info, device, fitted.info);
  make_room_for_parts(fitted.info);
  name_the_same_build(context.platform->info, lender, device, fitted.info);
  const std::vector<std::string> listed = extensions(fitted);
  const std::vector<std::string> lenders_list = extensions(lender.device);
  const bool is_same_version = opencl_version(fitted) == opencl_version(lender.device);
  for (const Query& query : queries_of(persona::Scope::device)) {
    const Answer& own = lent[query.id];
    Answer answer = fitted.info[query.id];
    if (device.info.listed.contains(query.id) || !own.ok() || !answer.ok() ||
        is_personal(query, device, lender)) {
      continue;
    }
    // A document has no list of extensions, and describes a device that has them all.
    if (lenders_list.empty() && !query.extensions.empty() &&
        defining_extension(query, listed).empty())
      continue;
    // The lender's version may ask less of it than the device's does.
    const std::uint64_t number = persona::bytes_number(answer.bytes);
    if (!is_same_version && lender.kind != Lender::Kind::chosen &&
        !meets_minimum(fitted, query.id, number) &&
        meets_minimum(lender.device, query.id, number)) {
      continue;
    }
    if (query.id == CL_DRIVER_VERSION && is_of_other_driver(context, lender)) continue;
    // Drivers also answer some queries that they do not advertise, to say that there is nothing.
    const bool says_nothing = is_same_version &&
                              own.bytes.find_first_not_of('\0') == std::string::npos &&
                              !has_query(lender.device, lenders_list, query);
    if (!has_query(fitted, listed, query) && !says_nothing) continue;
    answer.inferred = lender.mark(own.inferred);
    if (answer.bytes != own.bytes) answer.inferred += ", fitted to the report";
    device.info.listed[query.id] = std::move(answer);
  }
}

}  // namespace clpersona::recorder
