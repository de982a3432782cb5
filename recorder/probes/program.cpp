// Making, building, compiling and linking programs.

#include "persona/model/language.hpp"
#include "recorder/probes/programs.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

void CL_CALLBACK ignore_program(cl_program /*program*/, void* /*data*/) {}

bool offers_il(const ProbeContext& b) {
  return !trim(b.recorded.info.text(CL_DEVICE_IL_VERSION)).empty();
}

cl_int from_strings(ProbeContext& b, cl_uint count, const char* first) {
  return b.made(b.cl.clCreateProgramWithSource(b.context(), count, &first, nullptr, &b.code));
}

cl_int from_binary(ProbeContext& b, const std::size_t* size) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(b.host());
  return b.made(
      b.cl.clCreateProgramWithBinary(b.context(), 1, &b.device, size, &bytes, nullptr, &b.code));
}

cl_int from_il(ProbeContext& b, bool where_offered, std::size_t size) {
  require(b.version() >= 210 && offers_il(b) == where_offered);
  // A module that has only its header and its memory model.
  constexpr std::uint32_t module[] = {0x07230203, 0x10000, 0, 1,       0, 0x20011,
                                      4,          0x20011, 6, 0x3000E, 2, 2};
  return b.made(
      b.cl.clCreateProgramWithIL(b.context(), module, std::min(size, sizeof module), &b.code));
}

cl_int specialize_source(ProbeContext& b, bool where_offered) {
  require(b.version() >= 220 && offers_il(b) == where_offered);
  return b.cl.clSetProgramSpecializationConstant(program_of(b, trivial_source), 1, 4, b.host());
}

cl_int build_trivial(ProbeContext& b, const std::string& options) {
  return build(b, program_of(b, trivial_source), options);
}

cl_int build_for(ProbeContext& b, cl_uint count, const cl_device_id* devices, void* user_data) {
  return b.cl.clBuildProgram(program_of(b, trivial_source), count, devices, "", nullptr, user_data);
}

cl_int build_in_refused_language(ProbeContext& b) {
  for (const char* name : {"CL2.0", "CL3.0", "CL3.1"}) {
    if (!takes_language(b, name)) return build_trivial(b, std::string("-cl-std=") + name);
  }
  throw NotApplicable{};
}

cl_int build_with_quoted_folder(ProbeContext& b) {
  const os::ScratchDirectory scratch;
  const std::string folder = scratch.path() + "/two words";
  os::make_directories(folder);
  os::write_file(folder + "/probe.h", trivial_source);
  return build(b, program_of(b, "#include \"probe.h\"\n"), format("-I \"{}\"", folder));
}

cl_int compile_with_headers(ProbeContext& b, cl_uint count, bool with_lists) {
  require(b.version() >= 120);
  cl_program header = program_of(b, called_source);
  const char* name = "probe.h";
  return b.cl.clCompileProgram(program_of(b, trivial_source), 1, &b.device, "", count,
                               with_lists ? &header : nullptr, with_lists ? &name : nullptr,
                               nullptr, nullptr);
}

cl_int compile_binary(ProbeContext& b) {
  cl_program source = built(b, trivial_source);
  const auto size = b.info<std::size_t>(b.cl.clGetProgramInfo, source, CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> binary(size);
  const unsigned char* bytes = binary.data();
  b.prepare([&] {
    return b.cl.clGetProgramInfo(source, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr);
  });
  return compile(b, b.prepared([&] {
    return b.cl.clCreateProgramWithBinary(b.context(), 1, &b.device, &size, &bytes, nullptr,
                                          &b.code);
  }));
}

cl_int link(ProbeContext& b, const std::vector<cl_program>& inputs, const char* options = "") {
  require(b.version() >= 120 && b.number(CL_DEVICE_LINKER_AVAILABLE) != 0);
  return b.made(b.cl.clLinkProgram(b.context(), 1, &b.device, options, inputs.size(), inputs.data(),
                                   nullptr, nullptr, &b.code));
}

}  // namespace

std::vector<Probe> program_probes() {
  return {
      {Rule::program_zero_strings,
       [](ProbeContext& b) { return from_strings(b, 0, trivial_source); }},
      {Rule::program_null_string, [](ProbeContext& b) { return from_strings(b, 1, nullptr); }},
      {Rule::program_binary_no_lengths, [](ProbeContext& b) { return from_binary(b, nullptr); }},
      {Rule::program_binary_empty, [](ProbeContext& b) { return from_binary(b, origin_zero); }},
      {Rule::program_il_unsupported, [](ProbeContext& b) { return from_il(b, false, SIZE_MAX); }},
      {Rule::program_il_empty, [](ProbeContext& b) { return from_il(b, true, 0); }},
      {Rule::program_built_in_unknown,
       [](ProbeContext& b) {
         require(b.version() >= 120);
         return b.made(
             b.cl.clCreateProgramWithBuiltInKernels(b.context(), 1, &b.device, "no_such", &b.code));
       }},
      {Rule::program_release_callback_unsupported,
       [](ProbeContext& b) {
         require(b.version() >= 300);
         return b.cl.clSetProgramReleaseCallback(program_of(b, trivial_source), ignore_program,
                                                 nullptr);
       }},
      {Rule::program_kernels_query_unbuilt,
       [](ProbeContext& b) {
         require(b.version() >= 120);
         return b.cl.clGetProgramInfo(program_of(b, trivial_source), CL_PROGRAM_NUM_KERNELS,
                                      sizeof(std::size_t), b.host(), nullptr);
       }},
      {Rule::specialization_unsupported,
       [](ProbeContext& b) { return specialize_source(b, false); }},
      {Rule::specialization_of_source, [](ProbeContext& b) { return specialize_source(b, true); }},

      {Rule::build_device_count_without_list,
       [](ProbeContext& b) { return build_for(b, 1, nullptr, nullptr); }},
      {Rule::build_device_list_without_count,
       [](ProbeContext& b) { return build_for(b, 0, &b.device, nullptr); }},
      {Rule::build_user_data_without_callback,
       [](ProbeContext& b) { return build_for(b, 1, &b.device, b.host()); }},
      {Rule::build_with_kernels,
       [](ProbeContext& b) {
         cl_program program = built(b, trivial_source);
         kernel_of(b, program);
         return build(b, program);
       }},
      {Rule::build_source_error,
       [](ProbeContext& b) { return build(b, program_of(b, broken_source)); }},
      {Rule::build_unknown_option,
       [](ProbeContext& b) { return build_trivial(b, unknown_option); }},
      {Rule::build_option_without_value, [](ProbeContext& b) { return build_trivial(b, "-D"); }},
      {Rule::build_unknown_language,
       [](ProbeContext& b) { return build_trivial(b, "-cl-std=CL9.4"); }},
      {Rule::build_refused_language, build_in_refused_language},
      {Rule::build_quoted_include, build_with_quoted_folder},

      {Rule::compile_source_error,
       [](ProbeContext& b) { return compile(b, program_of(b, broken_source)); }},
      {Rule::compile_unknown_option,
       [](ProbeContext& b) { return compile(b, program_of(b, trivial_source), unknown_option); }},
      {Rule::compile_header_count_without_list,
       [](ProbeContext& b) { return compile_with_headers(b, 1, false); }},
      {Rule::compile_header_list_without_count,
       [](ProbeContext& b) { return compile_with_headers(b, 0, true); }},
      {Rule::compile_without_source, compile_binary},

      {Rule::link_no_inputs, [](ProbeContext& b) { return link(b, {}); }},
      {Rule::link_uncompiled_input,
       [](ProbeContext& b) {
         return link(b, {compiled(b, trivial_source), program_of(b, called_source)});
       }},
      {Rule::link_unknown_option,
       [](ProbeContext& b) { return link(b, {compiled(b, trivial_source)}, unknown_option); }},
      {Rule::link_compiler_option,
       [](ProbeContext& b) { return link(b, {compiled(b, trivial_source)}, "-DNAME=1"); }},
      {Rule::link_options_without_library,
       [](ProbeContext& b) {
         return link(b, {compiled(b, trivial_source)}, "-enable-link-options");
       }},
      {Rule::link_plain_function,
       [](ProbeContext& b) {
         return link(b, {compiled(b, calling_source), compiled(b, called_source)});
       }},
      {Rule::link_undefined_function,
       [](ProbeContext& b) { return link(b, {compiled(b, calling_source)}); }},
      {Rule::link_duplicate_function,
       [](ProbeContext& b) {
         return link(b, {compiled(b, calling_source), compiled(b, called_source),
                         compiled(b, std::string(called_source) + "\n")});
       }},
  };
}

}  // namespace clpersona::recorder
