// What the driver's compiler takes, predefines and says.

#include <cctype>
#include <set>

#include "persona/model/capabilities.hpp"
#include "persona/model/language.hpp"
#include "recorder/probes/programs.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

using persona::CompilerFact;
using Words = std::vector<std::string>;

bool can_hold(CompilerFact fact, const persona::Fact::Value& value) {
  try {
    persona::check_compiler_fact(persona::compiler_fact_name(fact), value);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void note_fact(ProbeContext& b, CompilerFact fact, const persona::Fact::Value& value) {
  if (can_hold(fact, value)) b.note(std::string(persona::compiler_fact_name(fact)), value);
}

bool builds(ProbeContext& b, const std::string& source, const std::string& options = "") {
  return build(b, program_of(b, source), options) == CL_SUCCESS;
}

std::string in_kernel(std::string_view above, std::string_view body) {
  return format("{}\nkernel void k(global int* out) {{ {} }}", above, body);
}

void find_dialect(ProbeContext& b) {
  built(b, trivial_source);
  const bool is_ptx =
      builds(b, in_kernel("", R"(int id; asm("mov.u32 %0, %%laneid;" : "=r"(id)); out[0] = id;)"));
  const bool is_amdgcn = builds(b, in_kernel("", "out[0] = __builtin_amdgcn_mbcnt_lo(~0u, 0u);"));
  note_fact(b, CompilerFact::dialect,
            std::string(is_amdgcn ? "amdgcn"
                        : is_ptx  ? "ptx"
                                  : "generic"));
  if (!is_amdgcn) note_fact(b, CompilerFact::processor, std::string());
}

void find_languages(ProbeContext& b) {
  Words names;
  for (const persona::Language& language : persona::all_languages()) {
    if (builds(b, trivial_source, format("-cl-std={}", language.name)))
      names.emplace_back(language.name);
  }
  require(!names.empty());
  note_fact(b, CompilerFact::languages, names);
}

void find_options(ProbeContext& b) {
  std::string specified;
  for (const persona::BuildOption& option : persona::all_build_options()) {
    if (option.since != 0) specified += format(" {}", option.spelling);
  }
  const bool takes_all_specified = builds(b, trivial_source, specified.substr(1));
  Words taken;
  Words refused;
  for (const persona::BuildOption& option : persona::all_build_options()) {
    if (option.since != 0 && takes_all_specified) continue;
    const bool is_taken =
        builds(b, trivial_source, format("{}{}", option.spelling, option.example));
    if (option.since == 0 && is_taken) taken.emplace_back(option.spelling);
    if (option.since != 0 && !is_taken) refused.emplace_back(option.spelling);
  }
  note_fact(b, CompilerFact::options, taken);
  note_fact(b, CompilerFact::refused_options, refused);
}

constexpr std::string_view text_macro =
    "#define TEXT_OF(value) #value\n#define TEXT(name) TEXT_OF(name)\n";

/// For each macro that is defined, [[NAME=VALUE]] as string literals within `before` and `after`.
/// The marks are in two halves, since a log may quote the source too.
std::string macro_listing(const std::set<std::string>& names, std::string_view before,
                          std::string_view after) {
  std::string source;
  for (const std::string& name : names) {
    source += format("#ifdef {0}\n{1}\"[\" \"[{0}=\" TEXT({0}) \"]\" \"]\"{2}\n#endif\n", name,
                     before, after);
  }
  return source;
}

/// Works where kernels do not run.
std::string listing_from_log(ProbeContext& b, const std::set<std::string>& names,
                             const std::string& options) {
  cl_program program = program_of(
      b, format("{}{}#error done\n", text_macro, macro_listing(names, "#pragma message(", ")")));
  build(b, program, options);
  return build_log(b, program);
}

/// Works where the log holds no warnings.
std::string listing_from_kernel(ProbeContext& b, const std::set<std::string>& names,
                                const std::string& options) {
  require(!b.settings.simulated);
  constexpr std::size_t room = 32768;
  cl_kernel kernel =
      kernel_of(b, built(b,
                         format("{}constant char text[] = \"\"\n{};\n"
                                "kernel void k(global char* out) {{ size_t at = get_global_id(0); "
                                "out[at] = at < sizeof text ? text[at] : 0; }}",
                                text_macro, macro_listing(names, "", "")),
                         options));
  cl_mem out = b.buffer(CL_MEM_READ_WRITE, room);
  std::string text(room, '\0');
  b.prepare([&] { return b.cl.clSetKernelArg(kernel, 0, sizeof(cl_mem), &out); });
  b.prepare([&] { return launch(b, kernel, 1, &room, nullptr); });
  b.prepare([&] {
    return b.cl.clEnqueueReadBuffer(b.queue(), out, CL_TRUE, 0, room, text.data(), 0, nullptr,
                                    nullptr);
  });
  return text;
}

persona::Macros predefined(ProbeContext& b, const std::string& options) {
  std::set<std::string> names;
  for (const std::string& name : persona::known_macros()) names.insert(name);
  for (const auto& macro : persona::specified_macros(b.recorded, 300)) names.insert(macro.first);
  std::string log = listing_from_log(b, names, options);
  if (log.find("[[") == std::string::npos) log = listing_from_kernel(b, names, options);
  persona::Macros macros;
  for (std::size_t at = 0; (at = log.find("[[", at)) != std::string::npos; at += 2) {
    const std::string entry = log.substr(at + 2, log.find("]]", at) - at - 2);
    const std::size_t sign = entry.find('=');
    if (names.contains(entry.substr(0, sign)))
      macros[entry.substr(0, sign)] = entry.substr(sign + 1);
  }
  require(!macros.empty());
  return macros;
}

std::set<std::string> amendments(const persona::Macros& found, const persona::Macros& specified) {
  std::set<std::string> entries;
  for (const auto& [name, value] : found) {
    const std::string entry = name + "=" + value;
    const bool is_specified = specified.contains(name) && specified.at(name) == value;
    if (!is_specified && can_hold(CompilerFact::macros, Words{entry})) entries.insert(entry);
  }
  for (const auto& macro : specified) {
    if (!found.contains(macro.first)) entries.insert("-" + macro.first);
  }
  return entries;
}

void find_macros(ProbeContext& b) {
  const persona::Macros by_default = predefined(b, "");
  const auto version = by_default.find("__OPENCL_C_VERSION__");
  const std::uint64_t number =
      version != by_default.end() ? parse_unsigned(version->second).value_or(0) : 110;
  const persona::Language* usual =
      persona::find_language(format("CL{}.{}", number / 100, number / 10 % 10));
  require(usual != nullptr);
  std::map<CompilerFact, std::set<std::string>> lists{
      {CompilerFact::macros_default,
       amendments(by_default, persona::specified_macros(b.recorded, usual->version))}};
  std::set<std::string> common = lists.begin()->second;
  for (const persona::Language& language : persona::all_languages()) {
    if (language.is_cpp) continue;
    auto& entries = lists[language.macros];
    if (!takes_language(b, language.name)) continue;
    entries = amendments(predefined(b, format("-cl-std={}", language.name)),
                         persona::specified_macros(b.recorded, language.version));
    std::erase_if(common, [&](const std::string& entry) { return !entries.contains(entry); });
  }
  note_fact(b, CompilerFact::default_language, std::string(usual->name));
  note_fact(b, CompilerFact::macros, Words(common.begin(), common.end()));
  for (auto& [fact, entries] : lists) {
    for (const std::string& entry : common) entries.erase(entry);
    note_fact(b, fact, Words(entries.begin(), entries.end()));
  }
}

struct Feature {
  const char* name;
  const char* above;
  const char* body;
};

constexpr const char* half_body = "half x = out[1]; out[0] = x * x;";

/// Those that begin with __ are tried as OpenCL C 3.0.
constexpr Feature feature_table[] = {
    {"cl_khr_fp16", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable", half_body},
    {"cl_khr_fp64", "#pragma OPENCL EXTENSION cl_khr_fp64 : enable",
     "double x = out[1]; out[0] = x * x;"},
    {"cl_khr_int64_base_atomics", "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable",
     "atom_add((global long*)out, 1L);"},
    {"cl_khr_3d_image_writes",
     "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
     "kernel void w(write_only image3d_t image) { write_imagef(image, (int4)0, (float4)0); }",
     ""},
    {"cl_amd_media_ops", "", "out[0] = amd_bitalign((uint)out[1], 1u, 2u);"},
    {"cl_amd_media_ops2", "", "out[0] = amd_bfe((uint)out[1], 1u, 2u);"},
    {"cl_intel_subgroups", "", "out[0] = intel_sub_group_shuffle(out[1], 0u);"},
    {"__opencl_c_subgroups", "", "out[0] = sub_group_reduce_add(out[1]);"},
    {"__opencl_c_generic_address_space", "", "int* any = out; any[0] = 1;"},
    {"__opencl_c_program_scope_global_variables", "global int count;", "out[0] = ++count;"},
    {"__opencl_c_work_group_collective_functions", "", "out[0] = work_group_reduce_add(out[1]);"},
    {"__opencl_c_read_write_images", "kernel void w(read_write image2d_t image) {}", ""},
};

void find_features(ProbeContext& b) {
  const persona::CompilerFacts facts(b.recorded);
  Words names;
  for (const Feature& feature : feature_table) {
    const bool is_of_3_0 = feature.name[0] == '_';
    if (is_of_3_0 && !takes_language(b, "CL3.0")) continue;
    const persona::Language* language = is_of_3_0 ? persona::find_language("CL3.0") : nullptr;
    if (persona::predefined_macros(b.recorded, facts, language).contains(feature.name)) continue;
    if (builds(b, in_kernel(feature.above, feature.body), is_of_3_0 ? "-cl-std=CL3.0" : ""))
      names.emplace_back(feature.name);
  }
  note_fact(b, CompilerFact::unadvertised, names);
  note_fact(b, CompilerFact::half_needs_pragma, !builds(b, in_kernel("", half_body)));
}

/// A compiler may go by what the hardware has, and not by what the driver reports.
void find_local_array_limit(ProbeContext& b) {
  const std::uint64_t reported = b.number(CL_DEVICE_LOCAL_MEM_SIZE) >> 10;
  const auto fits = [&](std::uint64_t kib) { return builds(b, local_array_source(kib << 10)); };
  std::uint64_t taken = reported + 1;
  std::uint64_t refused = 16 * reported;
  if (!fits(taken) || fits(refused))
    return note_fact(b, CompilerFact::local_array_limit, std::int64_t{0});
  while (refused - taken > 1) {
    const std::uint64_t middle = (taken + refused) / 2;
    (fits(middle) ? taken : refused) = middle;
  }
  note_fact(b, CompilerFact::local_array_limit, static_cast<std::int64_t>(taken << 10));
}

/// The line that names the culprit, without what is true only of this probe or this machine.
void note_log_line(ProbeContext& b, CompilerFact fact, const std::string& source,
                   const std::string& options, const std::string& culprit) {
  cl_program program = program_of(b, source);
  if (build(b, program, options) == CL_SUCCESS) return;
  for (std::string line : split(build_log(b, program), "\n")) {
    line = line.substr(0, line.find(" (0x"));
    const std::size_t place = line.find(culprit);
    if (place == std::string::npos || line.find_first_of("/0123456789;") != std::string::npos ||
        lower_case(line).find("warning") != std::string::npos)
      continue;
    return note_fact(b, fact, line.replace(place, culprit.size(), "{}"));
  }
}

void find_logs(ProbeContext& b) {
  const std::string clean = build_log(b, built(b, trivial_source));
  // Paths and numbers are true only of this probe.
  if (clean.find_first_of("/0123456789") == std::string::npos)
    note_fact(b, CompilerFact::log_success, clean);
  cl_program broken = program_of(b, broken_source);
  build(b, broken);
  for (const std::string& line : split(build_log(b, broken), "\n")) {
    const std::size_t place = line.find(":1:");
    // Some drivers number their sources.
    if (place == std::string::npos || std::isdigit(static_cast<unsigned char>(line[0])) != 0)
      continue;
    note_fact(b, CompilerFact::source_name, line.substr(0, place));
  }
  note_log_line(b, CompilerFact::log_unknown_option, trivial_source, unknown_option,
                unknown_option);
  note_log_line(b, CompilerFact::log_undefined_function, calling_source, "", "clpersona_far");
  note_log_line(b, CompilerFact::log_local_over_limit, local_array_source(oversized_local_bytes(b)),
                "-Dk=clpersona_large", "clpersona_large");
}

void find_failure_habits(ProbeContext& b) {
  const auto ignore = [](cl_program, void*) {};
  note_fact(b, CompilerFact::callback_hides_failure,
            b.cl.clBuildProgram(program_of(b, broken_source), 1, &b.device, "", ignore, nullptr) ==
                CL_SUCCESS);
  cl_program part = compiled(b, calling_source);
  cl_program linked =
      b.cl.clLinkProgram(b.context(), 1, &b.device, "", 1, &part, nullptr, nullptr, &b.code);
  if (b.code != CL_SUCCESS)
    note_fact(b, CompilerFact::failed_link_gives_program, linked != nullptr);
  b.spoil();  // the first build may still be going on
}

std::int64_t group_answer(ProbeContext& b, cl_kernel kernel, cl_uint id) {
  std::int64_t value = 0;
  b.prepare([&] {
    return b.cl.clGetKernelWorkGroupInfo(kernel, b.device, id, sizeof value, &value, nullptr);
  });
  return value;
}

void find_kernel_answers(ProbeContext& b) {
  cl_kernel plain = common_kernel(b, "plain");
  cl_kernel fixed = common_kernel(b, "fixed");
  const std::int64_t limit = group_answer(b, plain, CL_KERNEL_WORK_GROUP_SIZE);
  const bool is_of_device =
      static_cast<std::uint64_t>(limit) == b.number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  note_fact(b, CompilerFact::kernel_work_group_size, is_of_device ? 0 : limit);
  note_fact(b, CompilerFact::kernel_size_follows_required,
            limit != 4 && group_answer(b, fixed, CL_KERNEL_WORK_GROUP_SIZE) == 4);
  note_fact(b, CompilerFact::kernel_attributes_reported,
            !text_answer(b.cl.clGetKernelInfo, fixed, CL_KERNEL_ATTRIBUTES).empty());
  note_fact(b, CompilerFact::kernel_work_group_multiple,
            group_answer(b, plain, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
  note_fact(b, CompilerFact::kernel_private_bytes,
            group_answer(b, plain, CL_KERNEL_PRIVATE_MEM_SIZE));
}

void find_local_answers(ProbeContext& b) {
  constexpr std::int64_t bytes = 1024;
  cl_kernel scratch = common_kernel(b, "scratch");
  b.prepare([&] { return b.cl.clSetKernelArg(scratch, 1, bytes, nullptr); });
  const std::int64_t with_array =
      group_answer(b, kernel_of(b, built(b, local_array_source(bytes))), CL_KERNEL_LOCAL_MEM_SIZE);
  note_fact(b, CompilerFact::kernel_local_bytes,
            group_answer(b, common_kernel(b, "plain"), CL_KERNEL_LOCAL_MEM_SIZE));
  note_fact(b, CompilerFact::kernel_local_counts_arrays, with_array >= bytes);
  note_fact(b, CompilerFact::kernel_local_counts_arguments,
            group_answer(b, scratch, CL_KERNEL_LOCAL_MEM_SIZE) >= bytes);
  // A driver that counts each array twice has no fixed overhead.
  if (with_array < 2 * bytes)
    note_fact(b, CompilerFact::kernel_local_overhead,
              std::max<std::int64_t>(with_array - bytes, 0));
}

void find_sub_group_answers(ProbeContext& b) {
  require(b.version() >= 210 && persona::has_sub_groups(b.recorded));
  cl_kernel plain = common_kernel(b, "plain");
  const std::int64_t items = group_answer(b, plain, CL_KERNEL_WORK_GROUP_SIZE);
  const auto ask = [&](cl_uint id) {
    std::int64_t value = 0;
    b.prepare([&] {
      return b.cl.clGetKernelSubGroupInfo(plain, b.device, id, sizeof items, &items, sizeof value,
                                          &value, nullptr);
    });
    return value;
  };
  const std::int64_t width = ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE);
  note_fact(b, CompilerFact::kernel_sub_group_size, width == items ? 0 : width);
  const std::int64_t most = ask(CL_KERNEL_MAX_NUM_SUB_GROUPS);
  note_fact(b, CompilerFact::kernel_max_sub_groups, most * width == items ? 0 : most);
}

}  // namespace

std::vector<Probe> compiler_probes() {
  return {
      {"dialect", find_dialect},
      {"languages", find_languages},
      {"macros", find_macros},
      {"options", find_options},
      {"features", find_features},
      {"local array limit", find_local_array_limit},
      {"logs", find_logs},
      {"kernel answers", find_kernel_answers},
      {"local memory answers", find_local_answers},
      {"sub-group answers", find_sub_group_answers},
      {"failed builds", find_failure_habits},
  };
}

}  // namespace clpersona::recorder
