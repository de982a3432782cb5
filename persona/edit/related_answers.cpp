#include "persona/edit/related_answers.hpp"

#include <algorithm>
#include <utility>

#include "persona/edit/related_features.hpp"
#include "persona/model/capabilities.hpp"
#include "persona/spec/functions.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr cl_uint c_numeric_version_khr = 0x105F;

/// A limit, and one that cannot be above it. In order: each row sees the rows before it.
constexpr std::pair<cl_uint, cl_uint> capped_limits[] = {
    {CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_ITEM_SIZES},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_NUM_SUB_GROUPS},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x4030},  // CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x4031},  // CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD
    {CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_PARTITION_MAX_SUB_DEVICES},
    {CL_DEVICE_COMPILER_AVAILABLE, CL_DEVICE_LINKER_AVAILABLE},
};

cl_version packed_version(int version) {
  return CL_MAKE_VERSION(static_cast<unsigned>(version / 100),
                         static_cast<unsigned>(version / 10 % 10), 0U);
}

/// Puts another "major.minor" into a version string.
void put_version_text(AnswerEditor& editor, cl_uint id, cl_version version) {
  std::string text(editor.now().text(id));
  const int former = version_number(text);
  if (former == 0) return;
  text.replace(text.find(format("{}.{}", former / 100, former / 10 % 10)), 3,
               format("{}.{}", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version)));
  editor.put(id, text_bytes(text));
}

/// Keeps a version's text and number equal. Gives the new version, or 0 where it is the old one.
int follow_version_pair(AnswerEditor& editor, cl_uint text, cl_uint number) {
  if (editor.leads(number)) {
    put_version_text(editor, text, static_cast<cl_version>(editor.now().number(number)));
  }
  const int version = version_number(editor.now().text(text));
  if (version == 0 || version == version_number(editor.before().text(text))) return 0;
  editor.because_of(query_name(editor.scope(), text));
  editor.put_number(number, packed_version(version));
  return version;
}

void follow_device_versions(AnswerEditor& editor) {
  if (const int version =
          follow_version_pair(editor, CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION)) {
    withdraw_queries(editor, version, {});
    // OpenCL 2.1 and 2.2 have no OpenCL C of their own.
    const cl_version newest = packed_version(version / 100 == 2 ? 200 : version);
    if (packed_version(version_number(editor.now().text(CL_DEVICE_OPENCL_C_VERSION))) > newest) {
      put_version_text(editor, CL_DEVICE_OPENCL_C_VERSION, newest);
    }
    auto languages = editor.now().name_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    std::erase_if(languages, [&](const NameVersion& item) { return item.version > newest; });
    editor.put_name_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS, languages);
  }
  follow_version_pair(editor, CL_DEVICE_OPENCL_C_VERSION, c_numeric_version_khr);
}

void follow_versioned_lists(AnswerEditor& editor) {
  const Answers& info = editor.now();
  std::vector<NameVersion> items;
  std::vector<std::string> words;
  if (editor.leads(CL_DEVICE_IL_VERSION)) {
    for (const std::string& word : split(info.text(CL_DEVICE_IL_VERSION))) {
      const std::size_t end = std::min(word.rfind('_'), word.size());
      items.push_back({word.substr(0, end), packed_version(version_number(word.substr(end)))});
    }
    editor.put_name_versions(CL_DEVICE_ILS_WITH_VERSION, std::exchange(items, {}));
  } else if (editor.leads(CL_DEVICE_ILS_WITH_VERSION)) {
    for (const NameVersion& item : info.name_versions(CL_DEVICE_ILS_WITH_VERSION)) {
      words.push_back(format("{}_{}.{}", item.name, CL_VERSION_MAJOR(item.version),
                             CL_VERSION_MINOR(item.version)));
    }
    editor.put(CL_DEVICE_IL_VERSION, text_bytes(join(std::exchange(words, {}), " ")));
  }
  if (editor.leads(CL_DEVICE_BUILT_IN_KERNELS)) {
    for (const std::string& name : split(info.text(CL_DEVICE_BUILT_IN_KERNELS), "; ")) {
      items.push_back({name, packed_version(100)});
    }
    editor.put_name_versions(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, items);
  } else if (editor.leads(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION)) {
    for (const NameVersion& item : info.name_versions(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION)) {
      words.push_back(item.name);
    }
    editor.put(CL_DEVICE_BUILT_IN_KERNELS, text_bytes(join(words, ";")));
  }
}

void follow_limits(AnswerEditor& editor) {
  const Answers& info = editor.now();
  const std::uint64_t former_memory = editor.before().number(CL_DEVICE_GLOBAL_MEM_SIZE);
  if (editor.leads(CL_DEVICE_GLOBAL_MEM_SIZE) && former_memory != 0) {
    // Drivers make the largest allocation a share of the memory.
    const long double share =
        static_cast<long double>(editor.before().number(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) /
        former_memory;
    editor.put_number(
        CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        static_cast<std::uint64_t>(std::min(share, 1.0L) * info.number(CL_DEVICE_GLOBAL_MEM_SIZE)));
  } else if (editor.leads(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) {
    editor.put_number(CL_DEVICE_GLOBAL_MEM_SIZE,
                      std::max(former_memory, info.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE)));
  }
  if (editor.leads(CL_DEVICE_MAX_WORK_ITEM_SIZES)) {
    editor.put_number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS,
                      info.numbers(CL_DEVICE_MAX_WORK_ITEM_SIZES).size());
  } else if (editor.leads(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)) {
    constexpr std::uint64_t max_dimensions = 64;
    std::vector<std::uint64_t> sizes = info.numbers(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    sizes.resize(std::min(info.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), max_dimensions), 1);
    std::string bytes;
    for (const std::uint64_t size : sizes) bytes += number_bytes(size, sizeof(std::size_t));
    editor.put(CL_DEVICE_MAX_WORK_ITEM_SIZES, bytes);
  }
  for (const auto& [limit, follower] : capped_limits) {
    if (editor.leads(limit)) editor.cap(follower, info.number(limit));
  }
}

/// The compiler's lists of macros hold "NAME" or "NAME=VALUE".
void drop_macros(Facts& compiler, const std::set<std::string>& gone) {
  for (auto& [name, fact] : compiler.entries) {
    auto* items = std::get_if<std::vector<std::string>>(&fact.value);
    if (items != nullptr && std::erase_if(*items, [&](const std::string& item) {
                              return gone.contains(item.substr(0, item.find_first_of("= ")));
                            }) != 0) {
      fact.inferred = "follows an edit of the features";
      fact.borrowed = false;
    }
  }
}

/// A recorded fact of the compiler gives way to what follows from an answer that was changed.
void drop_outdated_facts(const Device& before, Device& device) {
  constexpr std::pair<cl_uint, std::string_view> dependents[] = {
      {CL_DEVICE_LOCAL_MEM_SIZE, "local_array_limit"},
      {CL_DEVICE_OPENCL_C_VERSION, "*language*"},
      {CL_DEVICE_OPENCL_C_VERSION, "macros_*"},
      {CL_DEVICE_VERSION, "*language*"},
      {CL_DEVICE_VERSION, "macros_*"},
      {CL_DEVICE_VERSION, "refused_options"},
      {CL_DEVICE_ADDRESS_BITS, "macros"},
      {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "kernel_work_group_multiple"}};
  for (const auto& row : dependents) {
    if (before.info[row.first].bytes == device.info[row.first].bytes) continue;
    std::erase_if(device.compiler.entries, [&](const auto& entry) {
      const auto former = before.compiler.entries.find(entry.first);
      return matches_glob(row.second, entry.first) && former != before.compiler.entries.end() &&
             former->second == entry.second;
    });
  }
}

/// The card built its programs, and ran them, under the answers that it had then.
void drop_outdated_recording(const Device& before, Device& device) {
  constexpr cl_uint bearing_on_builds[] = {CL_DEVICE_VERSION,
                                           CL_DEVICE_OPENCL_C_VERSION,
                                           CL_DEVICE_EXTENSIONS,
                                           CL_DEVICE_OPENCL_C_FEATURES,
                                           CL_DEVICE_ADDRESS_BITS,
                                           CL_DEVICE_IMAGE_SUPPORT,
                                           CL_DEVICE_LOCAL_MEM_SIZE,
                                           CL_DEVICE_MAX_WORK_GROUP_SIZE,
                                           CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                                           CL_DEVICE_MAX_PARAMETER_SIZE};
  for (const cl_uint id : bearing_on_builds) {
    if (before.info[id].bytes == device.info[id].bytes) continue;
    for (const auto& [key, program] : before.programs) device.programs.erase(key);
    if (device.results == before.results) device.results.clear();
    return;
  }
}

void drop_image_formats(Device& device, const std::set<std::string>& gone) {
  ImageFormats& formats = device.image_formats;
  for (auto& [use, list] : formats.lists) {
    const bool writes = (use.access & CL_MEM_READ_ONLY) == 0;
    const bool is_gone =
        gone.contains("__opencl_c_images") ||
        (gone.contains("__opencl_c_read_write_images") &&
         (use.access & CL_MEM_KERNEL_READ_AND_WRITE) != 0) ||
        (gone.contains("cl_khr_3d_image_writes") && use.type == CL_MEM_OBJECT_IMAGE3D && writes);
    if (!is_gone || list.formats.empty()) continue;
    list.formats.clear();
    formats.from.clear();
    formats.inferred = "follows an edit of the features";
  }
}

/// Gives the names of the extensions and features that have gone.
std::set<std::string> follow_device(const Device& before, Device& device, const QueryIds& given,
                                    const std::set<std::string>& unwanted) {
  AnswerEditor editor(Scope::device, before.info, device.info, given);
  follow_device_versions(editor);
  follow_versioned_lists(editor);
  follow_limits(editor);
  std::set<std::string> gone = follow_features(editor, unwanted);
  drop_macros(device.compiler, gone);
  drop_outdated_facts(before, device);
  drop_outdated_recording(before, device);
  drop_image_formats(device, gone);
  return gone;
}

}  // namespace

void keep_in_step(const Platform& before, Platform& platform, ExplicitAnswers given,
                  const std::set<std::string>& unwanted) {
  std::set<std::string> gone = unwanted;
  for (std::size_t index = 0; index < before.devices.size(); ++index) {
    Device& device = platform.devices[index];
    gone.merge(follow_device(before.devices[index], device, given.devices[index], unwanted));
    if (device.info.number(CL_DEVICE_TYPE) != before.devices[index].info.number(CL_DEVICE_TYPE)) {
      std::erase_if(platform.device_lists,
                    [](const auto& entry) { return entry.second.error != CL_INVALID_DEVICE_TYPE; });
    }
  }
  AnswerEditor editor(Scope::platform, before.info, platform.info, given.platform);
  if (const int version =
          follow_version_pair(editor, CL_PLATFORM_VERSION, CL_PLATFORM_NUMERIC_VERSION)) {
    withdraw_queries(editor, version, {});
  }
  // A platform lists only the extensions that all its devices have.
  gone.merge(follow_features(editor, gone));
  for (const Device& device : platform.devices) {
    for (const std::string& name : extensions(device)) gone.erase(name);
  }
  if (std::erase_if(platform.extension_functions.names, [&](const std::string& name) {
        const Function* function = find_function(name);
        return function != nullptr && gone.contains(std::string(function->extension));
      }) != 0) {
    platform.extension_functions.inferred = "follows an edit of the features";
  }
}

}  // namespace clpersona::persona
