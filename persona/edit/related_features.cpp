#include "persona/edit/related_features.hpp"

#include <algorithm>

#include "persona/model/capabilities.hpp"
#include "persona/spec/functions.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

using Names = std::set<std::string>;

/// An optional feature that several answers report, following the specification's "OpenCL 3.0
/// Backwards Compatibility" appendix. Lists are separated by spaces.
struct Feature {
  std::string_view names;       ///< added and removed together
  std::string_view queries;     ///< zero without the feature; the first reports its presence
  std::string_view dependants;  ///< removed with it; "*x" is every name that contains x
  cl_uint bits_query = 0;       ///< a query whose `bits` are cleared without it
  std::uint64_t bits = 0;
};

constexpr Feature features[] = {
    {"cl_khr_fp64 __opencl_c_fp64",
     "CL_DEVICE_DOUBLE_FP_CONFIG CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE "
     "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT",
     "*fp64"},
    {"cl_khr_fp16",
     "CL_DEVICE_HALF_FP_CONFIG CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF "
     "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT",
     "*_fp16"},
    {"__opencl_c_images",
     "CL_DEVICE_IMAGE_SUPPORT CL_DEVICE_MAX_READ_IMAGE_ARGS CL_DEVICE_MAX_WRITE_IMAGE_ARGS "
     "CL_DEVICE_IMAGE2D_MAX_WIDTH CL_DEVICE_IMAGE2D_MAX_HEIGHT CL_DEVICE_IMAGE3D_MAX_WIDTH "
     "CL_DEVICE_IMAGE3D_MAX_HEIGHT CL_DEVICE_IMAGE3D_MAX_DEPTH CL_DEVICE_IMAGE_MAX_BUFFER_SIZE "
     "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE CL_DEVICE_MAX_SAMPLERS",
     "*image"},
    {"__opencl_c_read_write_images", "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", ""},
    {"cl_khr_3d_image_writes __opencl_c_3d_image_writes", "", ""},
    {"cl_khr_image2d_from_buffer",
     "CL_DEVICE_IMAGE_PITCH_ALIGNMENT CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", ""},
    {"__opencl_c_pipes",
     "CL_DEVICE_PIPE_SUPPORT CL_DEVICE_MAX_PIPE_ARGS CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS "
     "CL_DEVICE_PIPE_MAX_PACKET_SIZE",
     ""},
    {"__opencl_c_device_enqueue",
     "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES "
     "CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE "
     "CL_DEVICE_MAX_ON_DEVICE_QUEUES CL_DEVICE_MAX_ON_DEVICE_EVENTS",
     ""},
    {"__opencl_c_generic_address_space", "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT",
     "__opencl_c_pipes __opencl_c_device_enqueue"},
    {"__opencl_c_program_scope_global_variables",
     "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE",
     "__opencl_c_device_enqueue"},
    {"__opencl_c_work_group_collective_functions",
     "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", "cl_khr_work_group_uniform_arithmetic"},
    {"cl_khr_subgroups __opencl_c_subgroups",
     "CL_DEVICE_MAX_NUM_SUB_GROUPS CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS",
     "*cl_khr_subgroup_"},
    {"cl_khr_il_program", "CL_DEVICE_IL_VERSION CL_DEVICE_ILS_WITH_VERSION", "*_spirv_"},
    {"cl_khr_integer_dot_product", "", "*__opencl_c_integer_dot_product"},
    {"cl_khr_kernel_clock", "", "*__opencl_c_kernel_clock"},
    {"cl_ext_float_atomics", "", "*__opencl_c_ext_fp"},
    {"cl_khr_command_buffer", "", "*cl_khr_command_buffer_"},
    {"__opencl_c_atomic_order_acq_rel", "", "__opencl_c_atomic_order_seq_cst",
     CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {"__opencl_c_atomic_order_seq_cst", "", "", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
     CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
    {"__opencl_c_atomic_scope_device", "", "__opencl_c_atomic_scope_all_devices",
     CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_DEVICE},
    {"__opencl_c_atomic_scope_all_devices", "", "", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
     CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES},
};

/// The minimum answer that the specification requires of a device with the extension.
struct ExtensionMinimum {
  std::string_view name;
  cl_uint id;
  std::uint64_t min_value;
};

constexpr ExtensionMinimum extension_minimums[] = {
    {"cl_khr_fp64", CL_DEVICE_DOUBLE_FP_CONFIG,
     CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_INF_NAN |
         CL_FP_DENORM},
    {"cl_khr_fp64", CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, 1},
    {"cl_khr_fp64", CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 1},
    {"cl_khr_fp16", CL_DEVICE_HALF_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN},
    {"cl_khr_fp16", CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, 1},
    {"cl_khr_fp16", CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 1},
    {"cl_khr_subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS, 1},
};

/// SPIR-V's capabilities that depend on an extension: FloatN, AtomicFloatNMinMaxEXT, ...AddEXT.
constexpr std::pair<std::string_view, std::array<std::uint64_t, 3>> spirv_capabilities[] = {
    {"cl_khr_fp64", {10, 5613, 6034}}, {"cl_khr_fp16", {9, 5616, 6095}}};
constexpr cl_uint spirv_capabilities_query = 0x12BB;

struct NameLists {
  cl_uint text;
  cl_uint versioned;
  cl_uint c_features;
  cl_uint version;
};

NameLists name_lists(Scope scope) {
  if (scope == Scope::platform) {
    return {CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION, 0, CL_PLATFORM_VERSION};
  }
  return {CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_OPENCL_C_FEATURES,
          CL_DEVICE_VERSION};
}

std::vector<std::string> names_in(Scope scope, const Answers& info, cl_uint id) {
  if (id == name_lists(scope).text) return split(info.text(id));
  std::vector<std::string> names;
  for (const NameVersion& item : info.name_versions(id)) names.push_back(item.name);
  return names;
}

bool is_c_feature(std::string_view name) { return name.starts_with("__opencl_c_"); }

bool contains_any(const Names& names, std::string_view list) {
  return std::ranges::any_of(split(list), [&](const auto& name) { return names.contains(name); });
}

std::vector<cl_uint> queries_of_feature(const Feature& feature) {
  std::vector<cl_uint> ids;
  for (const std::string& name : split(feature.queries)) {
    ids.push_back(parse_query(Scope::device, name));
  }
  return ids;
}

struct Changes {
  Names removed;
  Names added;
};

Changes explicit_changes(const AnswerEditor& editor) {
  const Scope scope = editor.scope();
  const NameLists lists = name_lists(scope);
  Changes changes;
  for (const cl_uint id : {lists.text, lists.versioned, lists.c_features}) {
    if (!editor.changed(id)) continue;
    const std::vector<std::string> before = names_in(scope, editor.before(), id);
    Names after;
    for (const std::string& name : names_in(scope, editor.now(), id)) after.insert(name);
    for (const std::string& name : before) {
      if (!after.contains(name)) changes.removed.insert(name);
    }
    for (const std::string& name : before) after.erase(name);
    changes.added.merge(after);
  }
  if (scope != Scope::device) return changes;
  for (const Feature& feature : features) {
    const std::vector<cl_uint> ids = queries_of_feature(feature);
    if (ids.empty() || !editor.changed(ids[0])) continue;
    const bool is_on = editor.now().number(ids[0]) != 0;
    if (is_on == (editor.before().number(ids[0]) != 0)) continue;
    for (const std::string& name : split(feature.names)) {
      (is_on ? changes.added : changes.removed).insert(name);
    }
  }
  return changes;
}

/// Adds the names that must be removed or added along with those that the user changed.
void add_consequences(const Names& offered, Changes& changes) {
  for (std::size_t known = 0; known != changes.removed.size();) {
    known = changes.removed.size();
    for (const Feature& feature : features) {
      if (!contains_any(changes.removed, feature.names)) continue;
      for (const std::string& word :
           split(std::string(feature.names) + ' ' += feature.dependants)) {
        if (!word.starts_with('*')) changes.removed.insert(word);
        for (const std::string& name : word.starts_with('*') ? offered : Names()) {
          if (name.find(word.substr(1)) != std::string::npos) changes.removed.insert(name);
        }
      }
    }
  }
  for (const Feature& feature : features) {
    if (!contains_any(changes.added, feature.names)) continue;
    for (const std::string& name : split(feature.names)) changes.added.insert(name);
  }
  std::erase_if(changes.added, [&](const auto& name) { return changes.removed.contains(name); });
}

void edit_name_lists(AnswerEditor& editor, const Changes& changes) {
  const NameLists lists = name_lists(editor.scope());
  for (const cl_uint id : {lists.text, lists.versioned, lists.c_features}) {
    const std::vector<std::string> listed = names_in(editor.scope(), editor.now(), id);
    std::vector<NameVersion> items = editor.now().name_versions(id);
    if (id == lists.text) {
      items.clear();
      for (const std::string& name : listed) items.push_back({name});
    }
    bool differs = std::erase_if(items, [&](const auto& item) {
                     return changes.removed.contains(item.name);
                   }) != 0;
    const Names present(listed.begin(), listed.end());
    for (const std::string& name : changes.added) {
      if (is_c_feature(name) != (id == lists.c_features) || present.contains(name)) continue;
      items.push_back({name, CL_MAKE_VERSION(is_c_feature(name) ? 3U : 1U, 0U, 0U)});
      differs = true;
    }
    if (!differs) continue;
    if (id != lists.text) {
      editor.set_name_versions(id, items);
      continue;
    }
    std::string text;
    for (const NameVersion& item : items) text += item.name + ' ';
    // Programs search for "name ", so a driver's trailing space matters.
    if (!text.empty() && !editor.now().text(id).ends_with(' ')) text.pop_back();
    editor.set(id, text_bytes(text));
  }
}

void edit_feature_answers(AnswerEditor& editor, const Changes& changes) {
  for (const Feature& feature : features) {
    if (!contains_any(changes.removed, feature.names)) continue;
    editor.set_cause(split(feature.names)[0]);
    for (const cl_uint id : queries_of_feature(feature)) {
      const ValueType type = query_type(Scope::device, id);
      if (type.is_list || type.form == Form::text) {
        editor.set(id, type.is_list ? "" : text_bytes(""));
      } else {
        editor.set_number(id, 0);
      }
    }
    editor.set_number(feature.bits_query, editor.now().number(feature.bits_query) & ~feature.bits);
  }
  for (const auto& [name, capabilities] : spirv_capabilities) {
    if (!contains_any(changes.removed, name)) continue;
    editor.set_cause(name);
    std::string kept;
    for (const std::uint64_t item : editor.now().numbers(spirv_capabilities_query, 4)) {
      if (std::ranges::count(capabilities, item) == 0) kept += number_bytes(item, 4);
    }
    editor.set(spirv_capabilities_query, kept);
  }
  for (const ExtensionMinimum& required : extension_minimums) {
    editor.set_cause(required.name);
    if (contains_any(changes.added, required.name))
      editor.set_if_missing(required.id, required.min_value);
  }
}

}  // namespace

Names offered_names(Scope scope, const Answers& info) {
  const NameLists lists = name_lists(scope);
  Names names;
  for (const cl_uint id : {lists.text, lists.versioned, lists.c_features}) {
    for (const std::string& name : names_in(scope, info, id)) names.insert(name);
  }
  return names;
}

bool is_known_feature(std::string_view name) {
  const Names sought{std::string(name)};
  return std::ranges::any_of(features,
                             [&](const Feature& row) { return contains_any(sought, row.names); }) ||
         std::ranges::any_of(
             queries_of(Scope::device),
             [&](const Query& row) { return contains_any(sought, row.extensions); }) ||
         (!name.empty() && std::ranges::count(all_functions(), name, &Function::extension) != 0);
}

Names update_features(AnswerEditor& editor, const Names& unwanted) {
  Changes changes = explicit_changes(editor);
  changes.removed.insert(unwanted.begin(), unwanted.end());
  if (changes.removed.empty() && changes.added.empty()) return {};
  const NameLists lists = name_lists(editor.scope());
  editor.set_cause(unwanted.empty()
                       ? "an edit of the features"
                       : "--without " + join({unwanted.begin(), unwanted.end()}, ", "));
  add_consequences(offered_names(editor.scope(), editor.before()), changes);
  edit_name_lists(editor, changes);
  remove_queries(editor, version_number(editor.now().text(lists.version)), changes.removed);
  if (editor.scope() == Scope::device) edit_feature_answers(editor, changes);
  return changes.removed;
}

void remove_queries(AnswerEditor& editor, int version, const Names& removed) {
  const Scope scope = editor.scope();
  const Names offered = offered_names(scope, editor.now());
  const int previous_version = version_number(editor.before().text(name_lists(scope).version));
  for (const Query& query : queries_of(scope)) {
    const bool is_core = query.since != 0 && query.since <= version;
    const bool was_core = query.since != 0 && query.since <= previous_version;
    if (!is_core && !contains_any(offered, query.extensions) &&
        (was_core || contains_any(removed, query.extensions))) {
      editor.remove(query.id);
    }
  }
}

}  // namespace clpersona::persona
